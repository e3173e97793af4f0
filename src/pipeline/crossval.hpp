#pragma once

#include "pipeline/session.hpp"
#include "verdict/crossval.hpp"

namespace pgokit::pipeline {

struct CrossvalRequest {
  std::string by;  // an axis, or "workload"; empty for each configuration by itself
  bool train_on_one = true;
  bool leave_one_out = true;
  bool dry_run = false;
};

// `pgo crossval`. The stored profile is left as it is. A dry run only says what it would build.
std::optional<verdict::Crossval> crossval(const Session& session, const CrossvalRequest& request);

}  // namespace pgokit::pipeline
