#pragma once

#include "model/run.hpp"
#include "pipeline/session.hpp"

namespace pgokit::pipeline {

// The variants that a benchmark of the project compares, the baseline first.
std::vector<std::string> variants_to_time(const Session& session, bool has_profile);

// Whether `pgo run` searches.
bool searches(const Session& session);

// `pgo bench` on a project: builds its variants, times them and stores the run.
Run benchmark(const Session& session);

// `pgo run`.
Run run_loop(const Session& session);

}  // namespace pgokit::pipeline
