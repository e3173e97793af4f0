#pragma once

#include "commands/options.hpp"
#include "model/results.hpp"

namespace pgokit::commands {

// `pgo build`: the chosen variant, or those of --variants.
BuildResult build(const Options& options, Progress& progress);

// `pgo check`: how much of the chosen variant's profile still applies.
CheckResult check(const Options& options, Progress& progress);

}  // namespace pgokit::commands
