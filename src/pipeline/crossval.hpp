#pragma once

#include "model/run.hpp"
#include "pipeline/session.hpp"

namespace pgokit::pipeline {

struct CrossvalRequest {
  std::string by;  // an axis, or "workload"; empty for each configuration by itself
  bool train_on_one = true;
  bool leave_one_out = true;
  bool dry_run = false;
};

// Builds nothing, unless a benchmark harness must list its cases.
size_t count_crossval_builds(const Session& session, const CrossvalRequest& request);

// `pgo crossval`. The run is stored; the profile is left as it is.
Run crossval(const Session& session, const CrossvalRequest& request);

}  // namespace pgokit::pipeline
