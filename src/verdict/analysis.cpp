#include "verdict/analysis.hpp"

#include "explain/portability.hpp"
#include "stats/average.hpp"
#include "stats/pairing.hpp"
#include "support/collections.hpp"
#include "verdict/decision.hpp"
#include "verdict/findings.hpp"
#include "verdict/metrics.hpp"
#include "verdict/processors.hpp"
#include "verdict/sweeps.hpp"

namespace pgokit::verdict {
namespace {

stats::Ending ending_of(const Measurement& measurement) {
  return measurement.stopped_early ? stats::Ending::early : stats::Ending::planned;
}

bool is_contender(const Run& run, const std::string& variant) {
  return find_by(run.variants, &VariantRecord::name, variant)->contender;
}

Distribution distribution_of(const Measurement& measurement, const Series& series) {
  const Method method = stats::method_for(measurement, series);
  const std::vector<double> times = stats::steady_times(series, method);
  Distribution distribution{
      series.variant, method, stats::summarise(times), {}, stats::trend_of(times)};
  distribution.metrics = typical_metrics(measurement, series, distribution.time.median);
  const Method solo_method = method == Method::shared_cpu ? Method::solo_wall : method;
  const Sample* first_steady = stats::steady_samples(series, solo_method).front();
  for (const Sample* sample = series.samples.data(); sample != first_steady; ++sample) {
    if (sample->mode != Mode::shared)
      distribution.cold_times.push_back(stats::time_of(*sample, solo_method));
  }
  return distribution;
}

ConfigurationResult result_of(const Run& run, const Measurement& measurement, size_t family) {
  ConfigurationResult result{&measurement, {}, {}};
  const Series* baseline = find_by(measurement.series, &Series::variant, run.variants.front().name);
  result.distributions = map_to_vector(
      measurement.series, [&](const Series& each) { return distribution_of(measurement, each); });
  for (const Series& series : measurement.series) {
    if (baseline == nullptr || &series == baseline) continue;
    Comparison comparison{.variant = series.variant,
                          .method = stats::method_for(measurement, series)};
    comparison.log_speedup = stats::log_speedup(*baseline, series, comparison.method);
    comparison.speedup = stats::as_ratio(
        is_contender(run, series.variant)
            ? stats::interval(comparison.log_speedup, ending_of(measurement), family)
            : stats::interval(comparison.log_speedup));
    comparison.outcome = stats::classify(comparison.speedup, run.min_effect);
    if (run.judges_averages) {
      comparison.average_saving = stats::average_saving(*baseline, series, comparison.method);
      comparison.is_slower_on_average =
          stats::is_slower_on_average(comparison.average_saving, comparison.log_speedup,
                                      ending_of(measurement), family, run.min_effect);
    }
    const Series* first = measurement.series.data();
    compare_metrics(result, baseline - first, &series - first, family, comparison);
    result.comparisons.push_back(std::move(comparison));
  }
  return result;
}

}  // namespace

const char* name_of(Verdict verdict) {
  return verdict == Verdict::ship ? "ship" : verdict == Verdict::hold ? "hold" : "inconclusive";
}

std::optional<Overall> overall_of(const std::string& variant, const Results& configurations,
                                  double min_effect, size_t family) {
  Overall overall{.variant = variant};
  std::vector<stats::Estimate> parts;
  std::vector<double> weights;
  stats::Ending ending = stats::Ending::planned;
  for (const ConfigurationResult* result : configurations) {
    const Comparison* comparison = find_by(result->comparisons, &Comparison::variant, variant);
    if (comparison == nullptr) continue;
    if (parts.empty() || comparison->speedup.value < overall.worst.value) {
      overall.worst = comparison->speedup;
      overall.worst_configuration = result->measurement->configuration;
    }
    parts.push_back(comparison->log_speedup);
    weights.push_back(result->measurement->weight);
    if (result->measurement->stopped_early) ending = stats::Ending::early;
  }
  if (parts.empty()) return std::nullopt;
  overall.speedup =
      stats::as_ratio(stats::interval(stats::weighted_mean(parts, weights), ending, family));
  overall.outcome = stats::classify(overall.speedup, min_effect);
  return overall;
}

FurtherNeeds further_needs_in(const Run& run) {
  return map_to_vector(run.variants, [&](const VariantRecord& variant) {
    return explain::further_needs(run.variants.front().facts, variant.facts);
  });
}

Analysis analyse(const Run& run) { return analyse(run, further_needs_in(run)); }

Analysis analyse(const Run& run, FurtherNeeds further_needs) {
  size_t family = 0;
  for (const Measurement& measurement : run.measurements) {
    for (size_t index = 1; index < measurement.series.size(); ++index) {
      family += is_contender(run, measurement.series[index].variant) ? 1 : 0;
    }
  }
  Analysis analysis{.run = &run, .further_needs = std::move(further_needs)};
  analysis.configurations = map_to_vector(
      run.measurements, [&](const Measurement& each) { return result_of(run, each, family); });

  const auto all = map_to_vector(analysis.configurations, [](const auto& each) { return &each; });
  const size_t contenders = std::ranges::count(run.variants, true, &VariantRecord::contender) - 1;
  for (const VariantRecord& variant : run.variants) {
    if (auto overall = overall_of(variant.name, all, run.min_effect, contenders)) {
      if (run.measurements.size() == 1) overall->speedup = overall->worst;
      analysis.overall.push_back(std::move(*overall));
    }
  }
  analysis.processors = processors_of(analysis, contenders);
  analysis.sweeps = sweeps_of(analysis);
  decide(analysis);
  analysis.findings = findings_of(analysis);
  append(analysis.findings, processor_findings(analysis));
  return analysis;
}

}  // namespace pgokit::verdict
