#pragma once

#include <vector>

namespace pgokit::stats {

struct Point {
  double size = 0;
  double time = 0;
};

struct Line {
  double fixed = 0;
  double per_item = 0;
  double worst_miss = 0;  // the largest relative distance of a point from the line
};

// Least squares on relative errors, so that the largest sizes do not decide the fixed cost.
// Takes at least two different sizes, and positive times.
Line fit_line(const std::vector<Point>& points);

}  // namespace pgokit::stats
