#include "verdict/sweeps.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "config/matrix.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"
#include "verdict/processors.hpp"

namespace pgokit::verdict {
namespace {

using stats::Outcome;

struct Step {
  double size;
  double baseline_time;
  double time;
  Outcome outcome;
};

bool is_decided(const Step& step) {
  return step.outcome == Outcome::faster || step.outcome == Outcome::slower;
}

// Where the measured times cross, between two steps with opposite outcomes.
double crossing(std::vector<Step>::const_iterator step) {
  const auto gap = [](const Step& each) { return each.time - each.baseline_time; };
  while ((gap(*step) > 0) == (gap(*(step + 1)) > 0)) ++step;
  return std::lerp(step->size, (step + 1)->size, gap(*step) / (gap(*step) - gap(*(step + 1))));
}

double to_three_digits(double value) {
  return parse_number(fmt::format("{:.3g}", value)).value_or(value);
}

void describe(const std::vector<Step>& steps, const std::string& baseline, const std::string& axis,
              SweepFit& fit) {
  const std::string range =
      fmt::format("from {} = {:g} to {:g}", axis, steps.front().size, steps.back().size);
  auto last = std::ranges::find_if(steps, is_decided);
  if (last == steps.end()) {
    fit.summary = fmt::format("Neither {} nor {} is surely ahead at any size {}.", fit.variant,
                              baseline, range);
    return;
  }
  const auto leader_and_other = [&](const Step& step) {
    return step.outcome == Outcome::faster ? std::pair(fit.variant, baseline)
                                           : std::pair(baseline, fit.variant);
  };
  for (auto step = last + 1; step != steps.end(); ++step) {
    if (!is_decided(*step)) continue;
    if (step->outcome != last->outcome) {
      const auto [leader, other] = leader_and_other(*step);
      if (fit.crossover) fit.summary += " Then ";
      fit.crossover = fit.crossover.value_or(crossing(last));
      fit.summary +=
          fmt::format("{} overtakes {} at about {} = {:g} (between {:g} and {:g}).", leader, other,
                      axis, to_three_digits(crossing(last)), last->size, step->size);
    }
    last = step;
  }
  if (!fit.crossover) {
    const auto [leader, other] = leader_and_other(*last);
    fit.summary = fmt::format("{} never overtakes {} {}.", other, leader, range);
  }
}

Sweep sweep_of(const std::string& name,
               const std::map<double, const ConfigurationResult*>& by_size) {
  const ConfigurationResult& first = *by_size.begin()->second;
  Sweep sweep{name, first.measurement->sweep, {}};
  for (const Distribution& distribution : first.distributions) {
    std::vector<Step> steps;
    for (const auto& [size, result] : by_size) {
      // Paired ratios are more precise than each variant's own median.
      const double baseline = result->distributions.front().time.median;
      const Comparison* paired =
          find_by(result->comparisons, &Comparison::variant, distribution.variant);
      steps.push_back(paired == nullptr ? Step{size, baseline, baseline, Outcome::equivalent}
                                        : Step{size, baseline, baseline / paired->speedup.value,
                                               paired->outcome});
    }
    SweepFit fit{distribution.variant, map_to_vector(steps, [](const Step& step) {
                   return stats::Point{step.size, step.time};
                 })};
    fit.line = stats::fit_line(fit.points);
    if (!sweep.fits.empty()) describe(steps, sweep.fits.front().variant, sweep.axis, fit);
    sweep.fits.push_back(std::move(fit));
  }
  return sweep;
}

}  // namespace

std::vector<Sweep> sweeps_of(const Analysis& analysis) {
  std::map<std::string, std::map<double, const ConfigurationResult*>> groups;
  for (const ConfigurationResult& result : analysis.configurations) {
    const Measurement& measurement = *result.measurement;
    Values others = measurement.cell;
    const auto swept = std::ranges::find(others, measurement.sweep, &Values::value_type::first);
    if (swept == others.end()) continue;
    const double size = parse_number(swept->second).value_or(0);
    others.erase(swept);
    const std::string name = config::configuration_name(measurement.workload, others);
    groups[name + processor_suffix(analysis, measurement)][size] = &result;
  }
  std::vector<Sweep> sweeps;
  for (const auto& [name, by_size] : groups) {
    if (by_size.size() > 1) sweeps.push_back(sweep_of(name, by_size));
  }
  return sweeps;
}

}  // namespace pgokit::verdict
