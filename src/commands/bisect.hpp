#pragma once

#include "commands/options.hpp"
#include "model/bisection.hpp"

namespace pgokit::commands {

// `pgo bisect`: first among the settings that differ; then, if the revision is to blame, among the
// commits.
Bisection bisect(const Options& options, Progress& progress, const std::string& good,
                 const std::string& bad);

}  // namespace pgokit::commands
