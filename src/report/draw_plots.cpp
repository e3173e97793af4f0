// Small plots of times, each with its own scales.
#include <fmt/core.h>

#include <cmath>
#include <map>

#include "report/drawing.hpp"
#include "report/plain_text.hpp"
#include "report/quantities.hpp"
#include "report/scale.hpp"
#include "report/template.hpp"
#include "stats/summary.hpp"
#include "support/collections.hpp"

namespace pgokit::report {
namespace {

// In the units of plot.html's view box.
constexpr double left = 56;
constexpr double right = 300;
constexpr double top = 8;
constexpr double lines_bottom = 128;
constexpr double strip_height = 38;
constexpr double strips_left = 14;
constexpr size_t styles = 6;
constexpr size_t most_dots = 40;

Scale scale_over(const Plot& plot, double stats::Point::* member, double widest_linear) {
  std::vector<double> values;
  for (const Trace& trace : plot.traces) append(values, map_to_vector(trace.points, member));
  return {values, widest_linear};
}

// Every point of a short trace. Of a long one, the first `head` and an even choice of the rest.
std::vector<size_t> shown_of(const Trace& trace, size_t head) {
  const size_t count = trace.points.size();
  const size_t shown = std::min(count, head + most_dots);
  std::vector<size_t> indices;
  for (size_t index = 0; index < shown; ++index)
    indices.push_back(
        index <= head ? index : head + (index - head) * (count - 1 - head) / (shown - 1 - head));
  return indices;
}

// A subpath without length, which a round cap makes a dot.
std::string dot_at(double x, double y) { return fmt::format("M{:.0f} {:.0f}h0", x, y); }

Json strips_values(const Plot& plot) {
  const Scale times = scale_over(plot, &stats::Point::time, 8);
  const auto x_of = [&](double time) {
    return std::lerp(strips_left, right, times.place_of(time));
  };
  Json values;
  double y = top;
  for (const Trace& trace : plot.traces) {
    std::string dots;
    size_t drawn = 0;
    for (const size_t index : shown_of(trace, 0))
      dots +=
          dot_at(x_of(trace.points[index].time), y + 18 + static_cast<double>(drawn++ * 3 % 5) * 2);
    const double median = stats::median(map_to_vector(trace.points, &stats::Point::time));
    values["strips"].push_back(
        {{"style", trace.style % styles},
         {"label", shortened(trace.variant, 36) + ", " + format_time(median)},
         {"y", y + 7},
         {"dots", dots},
         {"median", fmt::format("M{:.1f} {:.0f}v20", x_of(median), y + 12)}});
    y += strip_height;
  }
  for (const double tick : times.ticks())
    values["x_ticks"].push_back({{"x", x_of(tick)}, {"text", format_time(tick)}});
  values["bottom"] = y;
  return values;
}

Json lines_values(const Plot& plot) {
  const bool of_runs = plot.kind == Plot::Kind::runs;
  const Scale sizes = scale_over(plot, &stats::Point::size, of_runs ? HUGE_VAL : 20);
  const Scale times = scale_over(plot, &stats::Point::time, 20);
  const auto x_of = [&](double size) { return std::lerp(left, right, sizes.place_of(size)); };
  const auto y_of = [&](double time) { return std::lerp(lines_bottom, top, times.place_of(time)); };
  Json values = {{"bottom", lines_bottom}};
  for (const Trace& trace : plot.traces) {
    Json line = {{"style", trace.style % styles}, {"cold", Json::array()}};
    std::string points;
    std::string dots;
    for (const size_t index : shown_of(trace, most_dots / 2)) {
      const double x = x_of(trace.points[index].size);
      const double y = y_of(trace.points[index].time);
      points += fmt::format("{:.0f},{:.0f} ", x, y);
      if (!of_runs) dots += dot_at(x, y);
      if (index < trace.cold_points) line["cold"].push_back({{"x", x}, {"y", y}});
    }
    line.update({{"points", points}, {"dots", dots}});
    values["lines"].push_back(std::move(line));
  }
  for (const double tick : sizes.ticks()) {
    if (!of_runs || tick == std::round(tick))
      values["x_ticks"].push_back({{"x", x_of(tick)}, {"text", format_quantity(tick, "")}});
  }
  for (const double tick : times.ticks())
    values["y_ticks"].push_back({{"y", y_of(tick)}, {"text", format_time(tick)}});
  return values;
}

}  // namespace

std::string draw(const std::vector<Plot>& plots) {
  std::map<size_t, std::string> legend;
  constexpr size_t most_open = 9;
  constexpr size_t open_of_more = 6;
  const size_t open = plots.size() <= most_open ? plots.size() : open_of_more;
  size_t drawn = 0;
  std::string figures;
  std::string more;
  for (const Plot& plot : plots) {
    const bool has_strips = plot.kind == Plot::Kind::strips;
    Json values = has_strips ? strips_values(plot) : lines_values(plot);
    const double bottom = values["bottom"];
    values.update({{"title", plot.title},
                   {"x_label", plot.x_label},
                   {"ticks_y", bottom + 13},
                   {"label_y", bottom + 27},
                   {"height", bottom + 32}});
    (drawn++ < open ? figures : more) += fill("plot.html", values);
    for (const Trace& trace : plot.traces) {
      if (!has_strips) legend[trace.style] = trace.variant;
    }
  }
  const auto key_values = [](const auto& key) {
    return Json{{"style", key.first % styles}, {"variant", key.second}};
  };
  return fill("plots.html", {{"legend", map_to_vector(legend, key_values)},
                             {"figures", figures},
                             {"folded", more.empty() ? Json() : Json(plots.size() - open)},
                             {"more", more}});
}

}  // namespace pgokit::report
