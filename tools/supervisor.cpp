// pgokit-supervisor: pgo starts it with a socket as its standard input, and with the number
// of a process::Watched if its commands are to be watched.
#include <unistd.h>

#include "process/supervision.hpp"

int main(int count, char** arguments) {
  using pgokit::process::Watched;
  pgokit::process::supervise(
      STDIN_FILENO, count > 1 ? static_cast<Watched>(*arguments[1] - '0') : Watched::everything);
  // It may be traced by its guardian, and then LeakSanitizer's exit handler would fail.
  ::_exit(0);
}
