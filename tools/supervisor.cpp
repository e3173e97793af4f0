// pgokit-supervisor: pgo starts it with a socket as its standard input, and with an argument if
// only writes are to be watched.
#include <unistd.h>

#include "process/supervision.hpp"

int main(int count, char** /*arguments*/) {
  using pgokit::process::Watched;
  pgokit::process::supervise(STDIN_FILENO, count > 1 ? Watched::writes : Watched::everything);
  // It may be traced by its guardian, and then LeakSanitizer's exit handler would fail.
  ::_exit(0);
}
