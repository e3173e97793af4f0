#include "stats/line_fit.hpp"

#include <algorithm>
#include <cmath>

namespace pgokit::stats {

Line fit_line(const std::vector<Point>& points) {
  const auto mean_of = [&](const auto& term) {
    double sum = 0;
    double weights = 0;
    for (const Point& point : points) {
      const double weight = 1 / (point.time * point.time);
      sum += weight * term(point);
      weights += weight;
    }
    return sum / weights;
  };
  const double size = mean_of([](const Point& point) { return point.size; });
  const double time = mean_of([](const Point& point) { return point.time; });
  Line line;
  line.per_item =
      mean_of([&](const Point& point) { return (point.size - size) * (point.time - time); }) /
      mean_of([&](const Point& point) { return (point.size - size) * (point.size - size); });
  line.fixed = time - line.per_item * size;
  for (const Point& point : points) {
    const double miss = std::abs((line.fixed + line.per_item * point.size) / point.time - 1);
    line.worst_miss = std::max(line.worst_miss, miss);
  }
  return line;
}

}  // namespace pgokit::stats
