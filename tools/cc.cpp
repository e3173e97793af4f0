// pgokit-cc [--links-only] FOLDER N COMPILER... ARGUMENT...
// The scripts in a wrapper folder call it, with the N words of the real compiler's command. N is 0
// for rustc, which Cargo names as the first argument.
#include <iostream>

#include "builder/wrapper.hpp"

int main(int argc, char** argv) {
  const bool links_only = argc > 1 && argv[1] == std::string_view("--links-only");
  if (links_only) {
    --argc;
    ++argv;
  }
  try {
    const int words = argc > 3 ? std::stoi(argv[2]) : -1;
    if (words < 0 || 3 + words > argc)
      throw std::invalid_argument("this program is for pgo's own use");
    char** const arguments = argv + 3 + words;
    if (words == 0) return pgokit::builder::wrap_rustc(argv[1], {arguments, argv + argc});
    const auto wrap =
        links_only ? pgokit::builder::wrap_other_driver : pgokit::builder::wrap_c_compiler;
    return wrap(argv[1], {argv + 3, arguments}, {arguments, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "pgokit-cc: " << error.what() << "\n";
    return 1;
  }
}
