// What a chart shows, before any layout. As in a Document, all strings are plain text.
#pragma once

#include <optional>

#include "report/document.hpp"
#include "stats/line_fit.hpp"
#include "stats/outcome.hpp"

namespace pgokit::report {

struct Speedup {
  std::string label;
  stats::Interval interval;
  stats::Outcome outcome = stats::Outcome::inconclusive;
};

struct SpeedupGroup {
  std::string title;
  std::vector<Speedup> rows;
};

// Speed-ups with their intervals, all on one scale.
using Intervals = std::vector<SpeedupGroup>;

struct HeatMap {
  struct Line {
    Row labels;
    std::vector<std::optional<Speedup>> cells;
  };

  std::string title;
  Row row_axes;
  std::string column_axes;
  Row columns;
  std::vector<Line> lines;
};

// Of times. A strip has no sizes, and its times are sorted.
struct Trace {
  std::string variant;
  size_t style = 0;  // the same for a variant throughout a page
  std::vector<stats::Point> points;
  size_t cold_points = 0;  // at the start
};

struct Plot {
  enum class Kind { strips, runs, sizes };

  Kind kind = Kind::strips;
  std::string title;
  std::string x_label;
  std::vector<Trace> traces;
};

using Chart = std::variant<Intervals, HeatMap, std::vector<Plot>>;

// The charts follow a section that is only text, and lead one that has a table.
struct Panel {
  Section section;
  std::vector<Chart> charts;
};

// The first panel's title is the page's.
using Page = std::vector<Panel>;

void add_sections(Page& page, Document document);

std::string render_html(const Page& page);
std::string render_svg(const std::string& title, const std::vector<std::string>& notes,
                       const Intervals& intervals);

}  // namespace pgokit::report
