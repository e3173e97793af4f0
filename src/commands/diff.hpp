#pragma once

#include "commands/options.hpp"
#include "model/explanation.hpp"

namespace pgokit::commands {

// `pgo diff`: how two builds differ, and which functions gained or lost time.
Difference diff(const Options& options, Progress& progress, const std::string& first,
                const std::string& second);

}  // namespace pgokit::commands
