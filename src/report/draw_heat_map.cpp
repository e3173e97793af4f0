#include <fmt/core.h>

#include <cmath>

#include "report/drawing.hpp"
#include "report/quantities.hpp"
#include "report/template.hpp"
#include "support/collections.hpp"

namespace pgokit::report {
namespace {

constexpr double shades = 4;
constexpr size_t most_lines_in_view = 50;

double size_of(const Speedup& cell) { return std::abs(std::log(cell.interval.value)); }

// The deepest shade is kept for 5% or more, so that a trifle does not look like a landslide.
double largest_change(const HeatMap& map) {
  double largest = std::log(1.05);
  for (const HeatMap::Line& line : map.lines) {
    for (const auto& cell : line.cells) largest = std::max(largest, cell ? size_of(*cell) : 0);
  }
  return largest;
}

}  // namespace

std::string draw(const HeatMap& map) {
  const double largest = largest_change(map);
  const auto cell_values = [&](const std::optional<Speedup>& cell) -> Json {
    if (!cell) return {{"outcome", false}};
    return {{"outcome", name_of(cell->outcome)},
            {"shade", static_cast<int>(std::ceil(shades * size_of(*cell) / largest))},
            {"value", fmt::format("{:.2f}", cell->interval.value)},
            {"label", cell->label},
            {"figure", format_interval(cell->interval)}};
  };
  const auto line_values = [&](const HeatMap::Line& line) {
    return Json{{"labels", line.labels}, {"cells", map_to_vector(line.cells, cell_values)}};
  };
  return fill("heat_map.html",
              {{"title", map.title},
               {"scrolls", map.lines.size() > most_lines_in_view ? Json(map.lines.size()) : Json()},
               {"row_axes", map.row_axes},
               {"column_axes", map.column_axes},
               {"columns", map.columns},
               {"column_count", map.columns.size()},
               {"lines", map_to_vector(map.lines, line_values)}});
}

}  // namespace pgokit::report
