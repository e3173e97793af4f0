#pragma once

#include "model/results.hpp"
#include "pipeline/options.hpp"

namespace pgokit::pipeline {

// `pgo doctor`: for the project, or for the default compiler where there is no pgo.toml.
std::vector<Diagnosis> diagnose(const Options& options);

}  // namespace pgokit::pipeline
