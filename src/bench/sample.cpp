#include "bench/sample.hpp"

#include "bench/timings.hpp"
#include "process/run.hpp"
#include "stats/average.hpp"
#include "stats/summary.hpp"
#include "support/collections.hpp"

namespace pgokit::bench {
namespace {

Timings reported_by(const Configuration& configuration, const runner::Execution& execution) {
  const bool has_report = !execution.report.empty() && fs::exists(execution.report);
  if (configuration.harness == Harness::none) {
    return has_report ? read_self_report(execution.report) : Timings();
  }
  std::vector<Timings> cases;
  if (has_report) {
    cases = configuration.harness == Harness::criterion
                ? read_criterion(execution.report, "new")
                : read_google_benchmark(execution.report, Aggregates::stand_in);
  }
  if (cases.empty()) {
    throw process::failure_with_log(ErrorCode::workload_failed,
                                    configuration.name + " reported an error or no time",
                                    execution.invocation, "To leave the case out, use --only.");
  }
  const Timings* named = find_by(cases, &Timings::listed_as, configuration.harness_case);
  return named == nullptr ? cases.front() : *named;
}

}  // namespace

Reading read_sample(const Configuration& configuration, const runner::Execution& execution) {
  const process::Result& result = execution.result;
  Timings timings = reported_by(configuration, execution);
  Reading reading{.sample = {.wall = result.wall,
                             .cpu = result.cpu,
                             .peak_bytes = result.peak_bytes,
                             .metrics = timings.metrics,
                             .system = result.system},
                  .only_cold = timings.first_is_cold && timings.times.size() == 1,
                  .has_clock_times = !timings.times.empty() || !timings.metrics.empty()};
  Sample& sample = reading.sample;
  if (timings.first_is_cold && timings.times.size() > 1) {
    sample.metrics.push_back({"cold first iteration", timings.times.front().count(), "s"});
    timings.times.erase(timings.times.begin());
  }
  if (!timings.times.empty()) {
    const stats::Summary times = stats::summarise(map_to_vector(timings.times, &Seconds::count));
    sample.reported = Seconds(times.median);
    if (configuration.harness == Harness::none && times.count > 2)
      sample.metrics.push_back({stats::mean_iteration_metric, times.mean, "s"});
  }
  // A harness runs more iterations of a faster variant, so its totals say nothing.
  if (configuration.harness == Harness::none) {
    for (const auto& [event, count] : result.events) sample.metrics.push_back({event, count, ""});
  } else {
    sample.cpu = Seconds(0);
    sample.system.reset();
  }
  return reading;
}

}  // namespace pgokit::bench
