#pragma once

#include "commands/options.hpp"
#include "model/results.hpp"

namespace pgokit::commands {

// `pgo plan`. It builds and writes nothing.
Plan plan(const Options& options, Progress& progress);

}  // namespace pgokit::commands
