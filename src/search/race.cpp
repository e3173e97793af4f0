#include "search/race.hpp"

#include "stats/average.hpp"
#include "stats/pairing.hpp"
#include "support/collections.hpp"

namespace pgokit::search {
namespace {

constexpr double least_gain = 1.005;
constexpr double tolerated_loss = 0.99;

}  // namespace

const Series& Race::series_of(const Measurement& measurement, const Recipe& candidate) const {
  return measurement.series.at(std::ranges::find(field, candidate) - field.begin());
}

stats::Estimate Race::log_speedup(const Measurement& measurement, const Recipe& candidate,
                                  const Recipe& other) const {
  return stats::log_speedup(series_of(measurement, other), series_of(measurement, candidate),
                            measurement.method);
}

bool Race::is_slower_on_average(const Measurement& measurement, const Recipe& candidate,
                                const Recipe& other) const {
  const stats::Estimate saving = stats::average_saving(
      series_of(measurement, other), series_of(measurement, candidate), measurement.method);
  return stats::is_slower_on_average(saving, log_speedup(measurement, candidate, other),
                                     stats::Ending::planned, 1, 1 - tolerated_loss);
}

stats::Interval Race::speedup(const Recipe& candidate, const Recipe& other) const {
  const auto parts = map_to_vector(
      measurements, [&](const Measurement& each) { return log_speedup(each, candidate, other); });
  return stats::as_ratio(stats::interval(
      stats::weighted_mean(parts, map_to_vector(measurements, &Measurement::weight))));
}

bool Race::beats(const Recipe& candidate, const Recipe& other) const {
  const stats::Interval gain = speedup(candidate, other);
  return gain.low > 1 && gain.value >= least_gain &&
         std::ranges::none_of(measurements, [&](const Measurement& each) {
           return is_slower_on_average(each, candidate, other);
         });
}

double Race::worst(const Recipe& candidate) const {
  return std::ranges::min(map_to_vector(measurements, [&](const Measurement& each) {
    return stats::as_ratio(stats::interval(log_speedup(each, candidate, {}))).value;
  }));
}

std::vector<std::string> Race::losses(const Recipe& candidate) const {
  std::vector<std::string> names;
  for (const Measurement& measurement : measurements) {
    const stats::Interval gain =
        stats::as_ratio(stats::interval(log_speedup(measurement, candidate, {})));
    if ((gain.high < 1 && gain.value < tolerated_loss) ||
        is_slower_on_average(measurement, candidate, {}))
      names.push_back(measurement.configuration);
  }
  return names;
}

}  // namespace pgokit::search
