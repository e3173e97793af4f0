#pragma once

#include "commands/options.hpp"
#include "model/results.hpp"

namespace pgokit::commands {

// `pgo doctor`: for the project, or for the default compiler where there is no pgo.toml.
std::vector<Diagnosis> diagnose(const Options& options);

}  // namespace pgokit::commands
