#include "cli/command_line.hpp"

namespace pgokit::cli {

void add_explaining_commands(CommandLine&) {}

}  // namespace pgokit::cli
