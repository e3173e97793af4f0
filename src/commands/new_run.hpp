#pragma once

#include "commands/options.hpp"
#include "model/run.hpp"

namespace pgokit::commands {

// With the command line, the time, and the source's commit. Throws if the run could not be stored,
// so that no time is spent on it. The project's lock must be held.
Run new_run(const Project& project, const Options& options, RunKind kind);

}  // namespace pgokit::commands
