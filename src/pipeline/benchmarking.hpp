#pragma once

#include "model/run.hpp"
#include "pipeline/session.hpp"

namespace pgokit::pipeline {

// The variants that a benchmark of the project compares, the baseline first.
std::vector<std::string> variants_to_time(const Session& session, bool has_profile);

// `pgo bench` on a project: builds its variants, times them and stores the run.
Run benchmark(const Session& session, const Findings& earlier_findings = {});

// `pgo run`.
Run run_loop(const Session& session);

}  // namespace pgokit::pipeline
