#include "verdict/findings.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "support/collections.hpp"
#include "support/text.hpp"
#include "verdict/metrics.hpp"

namespace pgokit::verdict {
namespace {

constexpr double sharp_change = 1.25;
constexpr double notable_untrained_share = 0.05;

const std::vector<std::pair<FindingCode, std::string>> headlines = {
    {FindingCode::less_portable, "Some machines that run the baseline cannot run these"},
    {FindingCode::not_held_out,
     "These were timed on what the profile was trained on, which can flatter it, and need `eval` "
     "inputs of their own"},
    {FindingCode::untrained_code, "Much of the work is in code that training never reached"},
    {FindingCode::output_not_compared,
     "Timings, and whatever varies between runs of the baseline, were not compared in"},
    {FindingCode::unmatched, "Not in every set of results, so not compared"},
    {FindingCode::overlap_not_used, "Timed alone although overlap is allowed"},
    {FindingCode::drift,
     "Times drift as the runs go on, which pairing cancels only if both sides drift alike"},
    {FindingCode::never_settles, "Times never settle; try a longer --warmup or a quieter machine"},
    {FindingCode::wide_spread, "Times spread far more widely than the baseline's"},
    {FindingCode::metric_moved, "A cost or metric moved sharply"},
    {FindingCode::phase, "One phase accounts for the difference"},
    {FindingCode::not_linear,
     "Time does not grow in a straight line, so fixed cost and cost per item are rough"}};

using Instances = std::map<FindingCode, std::vector<std::string>>;

bool is_sharp(double before, double after) {
  return std::abs(after - before) >
         (sharp_change - 1) * std::min(std::abs(before), std::abs(after));
}

bool moved_sharply(const MetricChange& change, const Comparison& comparison) {
  const Metric& before = change.baseline;
  if (!change.is_sure || before.is_phase || !is_sharp(before.value, change.value)) return false;
  if (before.name == memory_metric) return std::abs(change.value - before.value) > 1 << 20;
  // A time that only follows the speed-up is no news.
  return before.unit != "s" || is_sharp(before.value / comparison.speedup.value, change.value);
}

std::string describe_change(const Metric& before, double after) {
  const bool rose = after > before.value;
  const char* judgement = before.better == Better::neither            ? ""
                          : rose == (before.better == Better::higher) ? " (better)"
                                                                      : " (worse)";
  if (before.value == 0) return fmt::format("{} from 0 to {:.3g}{}", before.name, after, judgement);
  return fmt::format("{} {:+.0f}%{}", before.name,
                     100 * (after - before.value) / std::abs(before.value), judgement);
}

double spread_of(const stats::Summary& time) { return (time.p90 - time.p10) / time.median; }

void inspect_variant(const ConfigurationResult& result, const Distribution& distribution,
                     const std::string& place, Instances& found) {
  if (distribution.trend == stats::Trend::drifts) found[FindingCode::drift].push_back(place);
  if (distribution.trend == stats::Trend::never_settles)
    found[FindingCode::never_settles].push_back(place);
  const Comparison* comparison =
      find_by(result.comparisons, &Comparison::variant, distribution.variant);
  if (comparison == nullptr) return;
  const double spread = spread_of(distribution.time);
  if (distribution.time.count >= 15 && spread > 0.15 &&
      spread > 4 * spread_of(result.distributions.front().time)) {
    found[FindingCode::wide_spread].push_back(place);
  }
  for (const MetricChange& change : comparison->metrics) {
    if (!moved_sharply(change, *comparison)) continue;
    found[FindingCode::metric_moved].push_back(describe_change(change.baseline, change.value) +
                                               " in " + place);
  }
  if (comparison->phase_share > 0.5) {
    found[FindingCode::phase].push_back(fmt::format("{} ({:.0f}% of it) in {}", comparison->phase,
                                                    100 * comparison->phase_share, place));
  }
}

void inspect_configuration(const Run& run, const ConfigurationResult& result, Instances& found) {
  const Measurement& measurement = *result.measurement;
  const std::string& name = measurement.configuration;
  if (!run.profile.empty() && !measurement.held_out)
    found[FindingCode::not_held_out].push_back(name);
  if (measurement.series.size() < run.variants.size())
    found[FindingCode::unmatched].push_back(name);
  if (!measurement.not_compared.empty()) {
    found[FindingCode::output_not_compared].push_back(name + " (" +
                                                      join(measurement.not_compared, ", ") + ")");
  }
  if (!measurement.why_not_shared.empty()) {
    found[FindingCode::overlap_not_used].push_back(name + " (" + measurement.why_not_shared + ")");
  }
  if (const auto& coverage = measurement.coverage;
      coverage && coverage->untrained_share > notable_untrained_share) {
    found[FindingCode::untrained_code].push_back(fmt::format("{:.0f}% of {} (most in {})",
                                                             100 * coverage->untrained_share, name,
                                                             coverage->functions.front().name));
  }
  for (const Distribution& distribution : result.distributions) {
    if (!find_by(run.variants, &VariantRecord::name, distribution.variant)->contender) continue;
    const std::string place =
        distribution.variant + (run.measurements.size() > 1 ? " on " + name : "");
    inspect_variant(result, distribution, place, found);
  }
}

}  // namespace

Findings findings_of(const Analysis& analysis) {
  const Run& run = *analysis.run;
  Instances found;
  for (const VariantRecord& variant : run.variants) {
    const Metric size{"binary size", static_cast<double>(run.variants.front().bytes), "B"};
    const auto bytes = static_cast<double>(variant.bytes);
    if (run.kind == RunKind::project && variant.contender && is_sharp(size.value, bytes)) {
      found[FindingCode::metric_moved].push_back(describe_change(size, bytes) + " in " +
                                                 variant.name);
    }
    const auto& further = analysis.further_needs_of(variant);
    if (variant.contender && !further.empty())
      found[FindingCode::less_portable].push_back(variant.name + " needs " +
                                                  join(further, " and "));
  }
  for (const ConfigurationResult& result : analysis.configurations)
    inspect_configuration(run, result, found);
  for (const Sweep& sweep : analysis.sweeps) {
    for (const SweepFit& fit : sweep.fits) {
      if (fit.line.worst_miss > 0.2)
        found[FindingCode::not_linear].push_back(fit.variant + " on " + sweep.name);
    }
  }

  Findings findings = run.findings;
  if (run.kind == RunKind::imported) {
    findings.push_back({FindingCode::unpaired,
                        "The intervals leave out any change in the machine between the "
                        "sets of results. `pgo bench` interleaves them."});
  }
  for (const auto& [code, headline] : headlines) {
    if (found.contains(code))
      findings.push_back({code, headline + ": " + some_of(found[code]) + "."});
  }
  return findings;
}

}  // namespace pgokit::verdict
