// Runs an instrumented build on configurations, and keeps one profile for each.
#pragma once

#include <optional>

#include "model/finding.hpp"
#include "model/manifest.hpp"
#include "profile/overlap.hpp"
#include "runner/subject.hpp"
#include "support/progress.hpp"
#include "toolchain/toolchain.hpp"

namespace pgokit::train {

struct ConfigurationProfile {
  Configuration configuration;
  double weight = 1;
  fs::path file;  // empty if the run left no counts, which only a lenient run allows
  uint64_t count = 0;
  std::vector<FunctionShare> hot_functions;
  profile::Sketch sketch;
  std::vector<std::string> files_read;  // see WorkIdentity
};

struct TrainingRequest {
  runner::Subject instrumented;
  Counting counting = Counting::plain;
  fs::path folder;
  fs::path fallback_counts;
  fs::path cache;  // see profile_cache.hpp; empty for none
  int jobs = 1;
  bool lenient = false;       // takes what counts there are
  fs::path job_slots;         // see support/job_slots.hpp; empty for none
  bool owns_fallback = true;  // if not, that folder is left for the caller to check
  bool resume = false;  // keeps an interrupted training's runs even if their inputs are unknown
};

// The build's counters cannot count this program rightly.
struct Escalation {
  Counting counting = Counting::plain;
  std::string reason;
};

struct Training {
  std::vector<ConfigurationProfile> profiles;
  Findings findings;
  std::optional<Escalation> escalation;  // if set, the rest is void
};

// Runs only the configurations whose profiles the cache lacks.
Training run_training(const Project& project, const toolchain::Toolchain& toolchain,
                      const std::vector<Configuration>& configurations,
                      const TrainingRequest& request, Progress& progress);

// For each configuration, why `run_training` would run it, such as "data/a.txt changed"; empty if
// it would not. Runs and writes nothing.
std::vector<std::string> why_train_again(const Project& project,
                                         const toolchain::Toolchain& toolchain,
                                         const std::vector<Configuration>& configurations,
                                         const TrainingRequest& request);

}  // namespace pgokit::train
