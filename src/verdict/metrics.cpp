#include "verdict/metrics.hpp"

#include <cmath>
#include <map>

#include "stats/pairing.hpp"
#include "support/collections.hpp"

namespace pgokit::verdict {
namespace {

// Shared runs have no wall time or counters of their own, so costs come from solo runs.
Method solo_method(const Measurement& measurement) {
  return measurement.method == Method::shared_cpu ? Method::solo_wall : measurement.method;
}

std::vector<Metric> metrics_of(const Sample& sample) {
  std::vector<Metric> metrics;
  if (sample.cpu > Seconds(0)) metrics.push_back({cpu_metric, sample.cpu.count(), "s"});
  if (sample.peak_bytes > 0)
    metrics.push_back({memory_metric, static_cast<double>(sample.peak_bytes), "B"});
  append(metrics, sample.metrics);
  return metrics;
}

double median_time(const Measurement& measurement, const Series& series) {
  return stats::median(stats::steady_times(series, stats::method_for(measurement, series)));
}

}  // namespace

std::vector<Metric> typical_metrics(const Measurement& measurement, const Series& series) {
  std::vector<Metric> typical;
  std::map<std::string, std::vector<double>> values;
  for (const Sample* sample : stats::steady_samples(series, solo_method(measurement))) {
    for (const Metric& metric : metrics_of(*sample)) {
      if (!values.contains(metric.name)) typical.push_back(metric);
      values[metric.name].push_back(metric.value);
    }
  }
  for (Metric& metric : typical) metric.value = stats::median(values[metric.name]);
  if (measurement.items > 0) {
    typical.push_back({throughput_metric, measurement.items / median_time(measurement, series),
                       measurement.item_unit + "/s", Better::higher});
  }
  return typical;
}

void compare_metrics(const Measurement& measurement, const Series& baseline, const Series& variant,
                     size_t family, Comparison& comparison) {
  std::map<std::string, std::vector<double>> differences;
  for (const stats::Pair& pair : stats::pairs_of(baseline, variant, solo_method(measurement))) {
    const std::vector<Metric> before = metrics_of(*pair.baseline);
    for (const Metric& after : metrics_of(*pair.variant)) {
      if (const Metric* match = find_by(before, &Metric::name, after.name)) {
        differences[after.name].push_back(after.value - match->value);
      }
    }
  }

  const std::vector<Metric> afters = typical_metrics(measurement, variant);
  const double total_change =
      median_time(measurement, baseline) * (1 / comparison.speedup.value - 1);
  const bool differs =
      comparison.outcome == stats::Outcome::faster || comparison.outcome == stats::Outcome::slower;
  for (const Metric& before : typical_metrics(measurement, baseline)) {
    const Metric* after = find_by(afters, &Metric::name, before.name);
    if (after == nullptr) continue;
    const stats::Interval change = stats::interval(stats::trimmed_mean(differences[before.name]),
                                                   stats::Ending::planned, family);
    comparison.metrics.push_back({before, after->value, change.excludes(0)});
    const double share = change.value / total_change;
    if (before.is_phase && differs && change.excludes(0) && share > comparison.phase_share) {
      comparison.phase = before.name;
      comparison.phase_share = share;
    }
  }
}

}  // namespace pgokit::verdict
