// What the commands other than benchmarks find.
#pragma once

#include <optional>

#include "model/finding.hpp"
#include "model/manifest.hpp"
#include "model/run.hpp"

namespace pgokit {

struct InitResult {
  fs::path file;
  std::string system;
  std::vector<std::string> programs;  // the one that it chose first
  std::string compiler;
  std::string promising_compiler;  // another that is installed
};

struct TrainResult {
  fs::path profile;
  Manifest manifest;
  Findings findings;
  std::vector<TimeSpent> time_spent;
};

struct BuildResult {
  std::string chosen;
  std::vector<VariantRecord> variants;
  Findings findings;
  std::vector<TimeSpent> time_spent;
};

struct CheckResult {
  fs::path profile;
  Freshness freshness;
  double threshold = 0;

  // Whether a single function that matters has lost its counts. A user who lowers the threshold
  // has accepted more than that.
  bool lacks_a_hot_function() const {
    constexpr double most_in_one_function = 0.05;
    return threshold >= TrainSettings().min_freshness && !freshness.lost.empty() &&
           freshness.lost.front().share > most_in_one_function;
  }
  bool is_fresh() const { return freshness.share >= threshold && !lacks_a_hot_function(); }
};

struct PlannedConfiguration {
  std::string name;
  bool trained = false;
  bool timed = false;
  bool held_out = false;
};

struct PlannedStep {
  std::string step;
  std::string reason;
};

struct Plan {
  std::vector<PlannedConfiguration> configurations;
  std::vector<PlannedStep> steps;
};

struct Diagnosis {
  std::string subject;
  bool ok = true;
  std::string detail;
  std::string remedy;
};

struct ProfileInspection {
  fs::path file;
  size_t functions = 0;
  uint64_t count = 0;
  std::vector<FunctionShare> hot_functions;
  std::optional<Manifest> manifest;  // if one beside it describes it
};

struct ShareChange {
  std::string name;
  double before = 0;
  double after = 0;
};

struct ProfileDifference {
  double overlap = 0;
  std::vector<ShareChange> changes;
};

}  // namespace pgokit
