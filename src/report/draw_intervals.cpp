// Speed-ups with their intervals, for the page and as an SVG file of their own.
#include <fmt/core.h>

#include "report/drawing.hpp"
#include "report/plain_text.hpp"
#include "report/quantities.hpp"
#include "report/scale.hpp"
#include "report/template.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::report {
namespace {

constexpr size_t longest_label = 68;

// Room for the labels, in letters.
size_t label_length_of(const Intervals& intervals) {
  size_t length = 16;
  for (const SpeedupGroup& group : intervals) {
    for (const Speedup& row : group.rows) length = std::max(length, row.label.size());
  }
  return std::min(length, longest_label);
}

// Where the scale is drawn.
struct Track {
  Scale scale;
  double left = 0;
  double width = 0;

  double x_of(double speedup) const { return left + width * scale.place_of(speedup); }

  Json values() const {
    const auto tick_values = [&](double tick) {
      return Json{{"x", x_of(tick)}, {"text", fmt::format("{:.3g}×", tick)}};
    };
    return {{"unchanged", x_of(1)},
            {"ticks", map_to_vector(scale.ticks(), tick_values)},
            {"groups", Json::array()}};
  }

  Json values_of(const Speedup& row) const {
    return {{"label", row.label},
            {"figure", format_interval(row.interval)},
            {"outcome", name_of(row.outcome)},
            {"x", x_of(row.interval.value)},
            {"is_cut", !scale.covers(row.interval.low) || !scale.covers(row.interval.high)},
            {"low", x_of(row.interval.low)},
            {"width", x_of(row.interval.high) - x_of(row.interval.low)}};
  }
};

// SVG breaks no lines by itself.
std::vector<std::string> wrapped(const std::string& text, size_t width) {
  std::vector<std::string> lines;
  for (const std::string_view word : split(text, " ")) {
    if (lines.empty() || lines.back().size() + 1 + word.size() > width) {
      lines.push_back(shortened(word, width));
    } else {
      lines.back() += " " + std::string(word);
    }
  }
  return lines;
}

}  // namespace

std::string draw(const Intervals& intervals) {
  constexpr size_t most_rows_open = 24;
  constexpr size_t rows_open_of_more = 15;
  const Track track{scale_of(intervals), 0, 100};
  Json values = track.values();
  values["label_length"] = label_length_of(intervals);
  for (const SpeedupGroup& group : intervals) {
    const size_t count = group.rows.size();
    const size_t open = count <= most_rows_open ? count : rows_open_of_more;
    Json parts = Json::array();
    for (size_t index = 0; index < count; ++index) {
      if (index == 0 || index == open)
        parts.push_back({{"folded", index == 0 ? Json() : Json(count - open)}});
      parts.back()["rows"].push_back(track.values_of(group.rows[index]));
    }
    values["groups"].push_back(
        {{"title", group.title.empty() ? Json() : Json(group.title)}, {"parts", std::move(parts)}});
  }
  return fill("intervals.html", values);
}

std::string render_svg(const std::string& title, const std::vector<std::string>& notes,
                       const Intervals& intervals) {
  // In pixels, for letters that are at most 7 wide on average.
  constexpr double margin = 20;
  constexpr double letter_width = 7;
  constexpr double line_height = 22;
  constexpr double track_width = 300;
  constexpr double figure_width = 290;
  const size_t label_length = label_length_of(intervals);
  const Track track{scale_of(intervals),
                    2 * margin + letter_width * static_cast<double>(label_length), track_width};
  const double width = track.left + track_width + figure_width;
  const auto line_length = static_cast<size_t>((width - 2 * margin) / letter_width);

  Json values = track.values();
  double y = margin + line_height / 2;
  values.update({{"title", shortened(title, line_length * 2 / 3)},
                 {"title_y", y},
                 {"summary", join(notes, " ")}});
  for (const std::string& note : notes) {
    for (const std::string& line : wrapped(note, line_length))
      values["notes"].push_back({{"text", line}, {"y", y += line_height}});
  }
  for (const SpeedupGroup& group : intervals) {
    y += 1.5 * line_height;
    Json drawn = {
        {"heading", shortened(group.title, line_length)}, {"y", y}, {"top", y + line_height / 2}};
    for (const Speedup& row : group.rows) {
      drawn["rows"].push_back(track.values_of(row));
      drawn["rows"].back().update(
          {{"label", shortened(row.label, longest_label)}, {"y", y += line_height}});
    }
    drawn["bottom"] = y + line_height / 2;
    values["groups"].push_back(std::move(drawn));
  }
  values.update({{"left", margin},
                 {"figure_x", track.left + track_width + margin / 2},
                 {"outcome_x", width - margin},
                 {"ticks_y", y + line_height},
                 {"image_width", width},
                 {"image_height", y + line_height + margin}});
  return fill("chart.svg", values);
}

}  // namespace pgokit::report
