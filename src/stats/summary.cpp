#include "stats/summary.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pgokit::stats {
namespace {

double quantile(const std::vector<double>& sorted, double fraction) {
  const double position = fraction * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(position);
  const size_t above = std::min(below + 1, sorted.size() - 1);
  return std::lerp(sorted[below], sorted[above], position - static_cast<double>(below));
}

}  // namespace

Summary summarise(std::vector<double> values) {
  std::ranges::sort(values);
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  const double lower = quantile(values, 0.25);
  const double upper = quantile(values, 0.75);
  const double reach = 3 * (upper - lower);
  double squares = 0;
  size_t outliers = 0;
  for (const double value : values) {
    squares += (value - mean) * (value - mean);
    if (value < lower - reach || value > upper + reach) ++outliers;
  }
  return {.count = values.size(),
          .min = values.front(),
          .p10 = quantile(values, 0.1),
          .median = quantile(values, 0.5),
          .p90 = quantile(values, 0.9),
          .mean = mean,
          .cv = count > 1 && mean != 0 ? std::sqrt(squares / (count - 1)) / mean : 0,
          .outliers = outliers};
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return quantile(values, 0.5);
}

}  // namespace pgokit::stats
