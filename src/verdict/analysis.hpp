// Everything that a report says of a run, derived from its stored samples.
#pragma once

#include <optional>

#include "model/run.hpp"
#include "stats/line_fit.hpp"
#include "stats/outcome.hpp"
#include "stats/summary.hpp"
#include "stats/trend.hpp"

namespace pgokit::verdict {

// One variant on one configuration.
struct Distribution {
  std::string variant;
  Method method = Method::solo_wall;
  stats::Summary time;
  std::vector<double> cold_times;
  stats::Trend trend = stats::Trend::steady;
  std::vector<Metric> metrics;  // medians
};

struct MetricChange {
  Metric baseline;
  double value = 0;
  bool is_sure = false;  // its paired interval leaves out "no change"
};

struct Comparison {
  std::string variant;
  Method method = Method::solo_wall;
  stats::Estimate log_speedup;
  stats::Interval speedup;
  stats::Outcome outcome = stats::Outcome::inconclusive;
  std::vector<MetricChange> metrics;
  std::string phase;  // the one that accounts for most of the difference
  double phase_share = 0;
  stats::Estimate average_saving;
  bool is_slower_on_average = false;
};

struct ConfigurationResult {
  const Measurement* measurement = nullptr;
  std::vector<Distribution> distributions;
  std::vector<Comparison> comparisons;  // with the baseline
};

using Results = std::vector<const ConfigurationResult*>;

struct Overall {
  std::string variant;
  stats::Interval speedup;  // the weighted geometric mean
  stats::Outcome outcome = stats::Outcome::inconclusive;
  std::string worst_configuration;
  stats::Interval worst;
};

// The configurations that were timed on one CPU model.
struct Processor {
  std::string cpu;
  size_t configurations = 0;
  std::vector<Overall> overall;
};

struct SweepFit {
  std::string variant;
  std::vector<stats::Point> points;
  stats::Line line;
  std::optional<double> crossover;  // the size at which it and the baseline change places
  std::string summary;
};

struct Sweep {
  std::string name;
  std::string axis;
  std::vector<SweepFit> fits;  // the baseline first
};

enum class Verdict { ship, hold, inconclusive };

const char* name_of(Verdict verdict);

// For each variant of a run, in order, what it needs of a machine that the baseline does not.
using FurtherNeeds = std::vector<std::vector<std::string>>;

// Points into the run, which must outlive it.
struct Analysis {
  const Run* run = nullptr;
  std::vector<ConfigurationResult> configurations;
  std::vector<Overall> overall;
  std::vector<Processor> processors;
  std::vector<Sweep> sweeps;
  FurtherNeeds further_needs;
  std::string chosen;  // what the verdict is on
  std::string best;    // the same, unless that is the baseline: then the best of the others
  Verdict verdict = Verdict::inconclusive;
  std::string reason;
  Findings findings;

  const std::string& baseline() const { return run->variants.front().name; }
  const std::vector<std::string>& further_needs_of(const VariantRecord& variant) const {
    return further_needs[&variant - run->variants.data()];
  }
};

FurtherNeeds further_needs_in(const Run& run);

Analysis analyse(const Run& run);
// For a run whose facts have been redacted, and so no longer show what it needs.
Analysis analyse(const Run& run, FurtherNeeds further_needs);

// Of one variant, over those of `configurations` that timed it.
std::optional<Overall> overall_of(const std::string& variant, const Results& configurations,
                                  double min_effect, size_t family);

}  // namespace pgokit::verdict
