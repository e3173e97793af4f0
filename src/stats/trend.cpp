#include "stats/trend.hpp"

#include <cmath>

#include "stats/estimate.hpp"
#include "stats/summary.hpp"

namespace pgokit::stats {
namespace {

constexpr size_t fewest_for_a_trend = 12;

// The log of one of `parts` equal stretches.
Estimate level_of(const std::vector<double>& times, size_t part, size_t parts) {
  std::vector<double> logs;
  for (size_t at = times.size() * part / parts; at < times.size() * (part + 1) / parts; ++at) {
    logs.push_back(std::log(times[at]));
  }
  return trimmed_mean(logs);
}

// Whether two stretches surely differ, by more than `change`.
bool differ(const Estimate& earlier, const Estimate& later, double change) {
  const Interval difference = interval(weighted_sum({later, earlier}, {1, -1}));
  return difference.excludes(0) && std::abs(difference.value) > std::log1p(change);
}

}  // namespace

size_t leading_cold_runs(const std::vector<double>& times) {
  if (times.size() < 6) return 0;
  const Summary later = summarise({times.begin() + times.size() / 2, times.end()});
  const double limit = 1.5 * later.p90;
  size_t cold = 0;
  while (cold < times.size() / 2 && times[cold] > limit) ++cold;
  return cold;
}

Trend trend_of(const std::vector<double>& times) {
  if (times.size() < fewest_for_a_trend) return Trend::steady;
  const Estimate last = level_of(times, 2, 3);
  if (differ(level_of(times, 0, 3), last, 0.15)) {
    return differ(level_of(times, 1, 3), last, 0.1) ? Trend::never_settles : Trend::drifts;
  }
  const Summary later = summarise({times.begin() + times.size() / 2, times.end()});
  return later.p90 > 2.5 * later.p10 ? Trend::never_settles : Trend::steady;
}

}  // namespace pgokit::stats
