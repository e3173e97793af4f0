// Robust estimates, and intervals that stay valid however measuring ends.
//
// The estimate is a trimmed mean with Tukey and McLaughlin's standard error. A measurement ends
// either when its time is up, which does not depend on the data, or early, on seeing the answer.
// The error rate is split between the two: an early end is judged by Robbins's normal-mixture
// boundary, which holds at every sample size at once, and the other by an ordinary t interval.
#pragma once

#include <cstddef>
#include <vector>

namespace pgokit::stats {

inline constexpr double error_rate = 0.05;

struct Estimate {
  double value = 0;
  double standard_error = 0;
  double degrees_of_freedom = 0;  // below 1, nothing bounds the value
  size_t count = 0;
};

struct Interval {
  double value = 0;
  double low = 0;
  double high = 0;

  bool excludes(double point) const { return point < low || point > high; }
};

enum class Ending { planned, early };

Estimate trimmed_mean(std::vector<double> values);
Estimate plain_mean(std::vector<double> values);

// The weighted sum of independent estimates, with Welch and Satterthwaite's degrees of freedom.
Estimate weighted_sum(const std::vector<Estimate>& parts, const std::vector<double>& weights);
Estimate weighted_mean(const std::vector<Estimate>& parts, std::vector<double> weights);

// With `family` intervals, all of them hold together with probability 1 - error_rate.
Interval interval(const Estimate& estimate, Ending ending = Ending::planned, size_t family = 1);

// From an interval of log ratios to one of ratios.
Interval as_ratio(const Interval& logs);

}  // namespace pgokit::stats
