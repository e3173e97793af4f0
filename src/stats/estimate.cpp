#include "stats/estimate.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <limits>
#include <numeric>

namespace pgokit::stats {
namespace {

constexpr double early_share_of_errors = 0.2;
// The boundary is tightest at about eight times this many samples.
constexpr double mixture_width = 4;
// Past this, a log ratio says nothing, and its exponential stays finite.
constexpr double widest_log_ratio = 13.8;

// A fifth at each end, and less of a short series, whose interval needs its degrees of freedom.
size_t trimmed_at_each_end(size_t count) { return count < 7 ? 0 : (count - 2) / 5; }

// The two-sided level at which one look matches the mixture boundary.
double level_of_one_look(size_t count, double alpha) {
  const double ratio = static_cast<double>(count) / mixture_width;
  const double boundary = std::sqrt((1 + 1 / ratio) * (std::log1p(ratio) - 2 * std::log(alpha)));
  return std::erfc(boundary / std::sqrt(2.0));
}

Estimate mean_without(std::vector<double> values, size_t cut) {
  if (values.empty()) return {};
  std::ranges::sort(values);
  const auto kept = static_cast<double>(values.size() - 2 * cut);
  const double value = std::accumulate(values.begin() + cut, values.end() - cut, 0.0) / kept;

  const double lowest = values[cut];
  const double highest = values[values.size() - 1 - cut];
  for (double& each : values) each = std::clamp(each, lowest, highest);
  const double centre =
      std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  double squares = 0;
  for (const double each : values) squares += (each - centre) * (each - centre);
  return {.value = value,
          .standard_error = kept > 1 ? std::sqrt(squares / (kept * (kept - 1))) : 0,
          .degrees_of_freedom = kept - 1,
          .count = values.size()};
}

}  // namespace

Estimate trimmed_mean(std::vector<double> values) {
  const size_t cut = trimmed_at_each_end(values.size());
  return mean_without(std::move(values), cut);
}

Estimate plain_mean(std::vector<double> values) { return mean_without(std::move(values), 0); }

Estimate weighted_sum(const std::vector<Estimate>& parts, const std::vector<double>& weights) {
  Estimate sum;
  double variance = 0;
  double doubt = 0;
  bool bounded = !parts.empty();
  for (size_t index = 0; index < parts.size(); ++index) {
    const Estimate& part = parts[index];
    const double part_variance = std::pow(weights[index] * part.standard_error, 2);
    sum.value += weights[index] * part.value;
    sum.count += part.count;
    sum.degrees_of_freedom += part.degrees_of_freedom;
    variance += part_variance;
    bounded = bounded && part.degrees_of_freedom >= 1;
    if (bounded) doubt += part_variance * part_variance / part.degrees_of_freedom;
  }
  sum.standard_error = std::sqrt(variance);
  if (doubt > 0) sum.degrees_of_freedom = std::max(1.0, variance * variance / doubt);
  if (!bounded) sum.degrees_of_freedom = 0;
  return sum;
}

Estimate weighted_mean(const std::vector<Estimate>& parts, std::vector<double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  return weighted_sum(parts, weights);
}

Interval interval(const Estimate& estimate, Ending ending, size_t family) {
  double reach = std::numeric_limits<double>::infinity();
  if (estimate.degrees_of_freedom >= 1) {
    const double alpha = error_rate / static_cast<double>(std::max<size_t>(family, 1));
    const double level = ending == Ending::early
                             ? level_of_one_look(estimate.count, alpha * early_share_of_errors)
                             : alpha * (1 - early_share_of_errors);
    const boost::math::students_t distribution(estimate.degrees_of_freedom);
    reach = estimate.standard_error * quantile(complement(distribution, level / 2));
  }
  return {estimate.value, estimate.value - reach, estimate.value + reach};
}

Interval as_ratio(const Interval& logs) {
  return {std::exp(logs.value), std::exp(std::max(logs.low, logs.value - widest_log_ratio)),
          std::exp(std::min(logs.high, logs.value + widest_log_ratio))};
}

}  // namespace pgokit::stats
