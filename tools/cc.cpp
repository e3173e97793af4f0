// pgokit-cc FOLDER N COMPILER... ARGUMENT...
// The scripts in a wrapper folder call it, with the N words of the real compiler's command.
#include <iostream>

#include "builder/wrapper.hpp"

int main(int argc, char** argv) {
  const int words =
      argc > 2 ? std::atoi(argv[2]) : 0;  // NOLINT(bugprone-unchecked-string-to-number-conversion)
  if (words < 1 || 3 + words > argc) {
    std::cerr << "pgokit-cc is for pgo's own use\n";
    return 2;
  }
  try {
    char** const arguments = argv + 3 + words;
    return pgokit::builder::WrapperFolder(argv[1]).run({argv + 3, arguments},
                                                       {arguments, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "pgokit-cc: " << error.what() << "\n";
    return 1;
  }
}
