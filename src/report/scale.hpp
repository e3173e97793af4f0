// From values to places along a chart's axis.
#pragma once

#include <vector>

#include "report/charts.hpp"

namespace pgokit::report {

class Scale {
 public:
  // Covers the values, with a margin. It is logarithmic if they span more than `widest_linear`.
  Scale(const std::vector<double>& values, double widest_linear);

  // From 0 to 1. What lies outside is put at the edge.
  double place_of(double value) const;
  bool covers(double value) const { return stretched(value) >= low_ && stretched(value) <= high_; }
  // A few round values.
  std::vector<double> ticks() const;

 private:
  double stretched(double value) const;

  bool is_logarithmic_ = false;
  double low_ = 0;
  double high_ = 0;
};

// Covers "no change" and every estimate. An interval that would dwarf the rest runs off its edge.
Scale scale_of(const Intervals& intervals);

}  // namespace pgokit::report
