#include "report/scale.hpp"

#include <algorithm>
#include <cmath>

#include "stats/summary.hpp"

namespace pgokit::report {

Scale::Scale(const std::vector<double>& values, double widest_linear) {
  const auto [least, most] = std::ranges::minmax(values);
  is_logarithmic_ = least > 0 && most / least > widest_linear;
  low_ = stretched(least);
  high_ = stretched(most);
  // Equal values still need a range, and ticks that three digits can tell apart.
  const double narrowest = is_logarithmic_ ? 0 : std::max(0.04 * std::abs(most), 1e-15);
  const double margin = std::max(0.05 * (high_ - low_), (narrowest - (high_ - low_)) / 2);
  low_ -= margin;
  high_ += margin;
}

double Scale::stretched(double value) const { return is_logarithmic_ ? std::log10(value) : value; }

double Scale::place_of(double value) const {
  return std::clamp((stretched(value) - low_) / (high_ - low_), 0.0, 1.0);
}

std::vector<double> Scale::ticks() const {
  constexpr double most_ticks = 5;
  const double span = high_ - low_;
  std::vector<double> ticks;
  if (is_logarithmic_ && span < 2.5) {
    const auto digits = span < 1.6 ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0, 3.0};
    for (int power = static_cast<int>(std::floor(low_)); power <= high_; ++power) {
      for (const double digit : digits) {
        const double tick = digit * std::pow(10, power);
        if (covers(tick)) ticks.push_back(tick);
      }
    }
    return ticks;
  }
  double step = is_logarithmic_ ? 1 : std::pow(10, std::floor(std::log10(span / most_ticks)));
  for (const double factor : {2.0, 2.5, 2.0}) {
    if (span / step > most_ticks) step *= factor;
  }
  for (auto index = static_cast<int64_t>(std::ceil(low_ / step));
       static_cast<double>(index) * step <= high_; ++index) {
    const double tick = static_cast<double>(index) * step;
    ticks.push_back(is_logarithmic_ ? std::pow(10, tick) : tick);
  }
  return ticks;
}

Scale scale_of(const Intervals& intervals) {
  double least = 1;
  double most = 1;
  std::vector<double> widths = {1};
  for (const SpeedupGroup& group : intervals) {
    for (const Speedup& row : group.rows) {
      least = std::min(least, row.interval.value);
      most = std::max(most, row.interval.value);
      widths.push_back(row.interval.high / row.interval.low);
    }
  }
  const double reach = std::clamp(std::max(most / least, stats::median(widths)), 1.1, 4.0);
  std::vector<double> values = {least, most};
  for (const SpeedupGroup& group : intervals) {
    for (const Speedup& row : group.rows) {
      values.push_back(std::max(row.interval.low, least / reach));
      values.push_back(std::min(row.interval.high, most * reach));
    }
  }
  return {values, 4};
}

}  // namespace pgokit::report
