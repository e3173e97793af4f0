#pragma once

#include "model/results.hpp"
#include "pipeline/options.hpp"
#include "support/progress.hpp"

namespace pgokit::pipeline {

// `pgo init`. It finds a project's programs by building it, which works for every build system, and
// gives `pgo run` its release build.
InitResult init(const Options& options, Progress& progress);

}  // namespace pgokit::pipeline
