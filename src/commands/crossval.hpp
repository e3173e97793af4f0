#pragma once

#include "commands/options.hpp"
#include "model/run.hpp"

namespace pgokit::commands {

struct CrossvalRequest {
  std::string by;  // an axis, or "workload"; empty for each configuration by itself
  bool train_on_one = true;
  bool leave_one_out = true;
  bool dry_run = false;
};

struct CrossvalResult {
  size_t builds = 0;
  std::optional<Run> run;  // absent after a dry run
};

// `pgo crossval`. The run is stored; the profile is left as it is. A dry run builds nothing, unless
// a benchmark harness must list its cases.
CrossvalResult crossval(const Options& options, Progress& progress, const CrossvalRequest& request);

}  // namespace pgokit::commands
