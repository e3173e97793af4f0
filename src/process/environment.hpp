#pragma once

#include "support/shell.hpp"

namespace pgokit::process {

// Our variables that a build or a run may depend on: all but those about the shell and terminal.
Environment lasting_environment();

}  // namespace pgokit::process
