#include "report/run_charts.hpp"

#include <fmt/core.h>

#include <map>

#include "recipe/names.hpp"
#include "report/speed_sections.hpp"
#include "stats/pairing.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::report {
namespace {

using namespace verdict;

constexpr size_t usual_columns = 12;

// Numbers each distinct key in the order in which it comes.
class Places {
 public:
  size_t place_of(const Row& key) {
    const auto [entry, is_new] = places_.try_emplace(key, keys.size());
    if (is_new) keys.push_back(key);
    return entry->second;
  }

  std::vector<Row> keys;

 private:
  std::map<Row, size_t> places_;
};

// The longest axes go across that leave the map narrow, and no wider than it is tall.
std::pair<Row, Row> down_and_across(const Matrix& matrix) {
  auto by_length = map_to_vector(
      matrix.axes, [](const Axis& axis) { return std::pair(axis.values.size(), &axis); });
  std::ranges::sort(by_length, std::greater());
  const size_t most_columns = std::max(usual_columns, by_length.back().first);
  Row down = map_to_vector(matrix.axes, &Axis::name);
  Row across = down;
  size_t columns = 1;
  for (const auto& [length, axis] : by_length) {
    const size_t wider = columns * length;
    const bool fits = wider <= most_columns && down.size() > 1 &&
                      (columns == 1 || wider * wider <= matrix.results.size());
    std::erase(fits ? down : across, axis->name);
    if (fits) columns = wider;
  }
  return {down, across};
}

size_t style_of(const Run& run, const std::string& variant) {
  const auto place = std::ranges::find(run.variants, variant, &VariantRecord::name);
  return std::ranges::count(run.variants.begin(), place, true, &VariantRecord::contender);
}

// The others would squeeze the scale, and are in the tables.
bool is_plotted(const Run& run, const std::string& variant) {
  return variant == run.variants.front().name ||
         find_by(run.variants, &VariantRecord::name, variant)->contender;
}

std::string name_of_time(Method method) {
  return method == Method::shared_cpu   ? "CPU time"
         : method == Method::self_timed ? "its own timing"
                                        : "wall time";
}

// Of a long list, twice as many of the worst as of the best.
Intervals both_ends(const SpeedupGroup& all, const std::string& variant) {
  constexpr size_t worst = 8;
  constexpr size_t best = 4;
  const std::vector<Speedup>& rows = all.rows;
  if (rows.size() <= 2 * worst) return {all};
  return {{fmt::format("{} on the {} worst of {} configurations", variant, worst, rows.size()),
           {rows.begin(), rows.begin() + worst}},
          {fmt::format("and on the {} best", best), {rows.end() - best, rows.end()}}};
}

}  // namespace

SpeedupGroup overall_speedups(const Analysis& analysis, const std::string& title,
                              const std::function<bool(const std::string&)>& is_wanted) {
  SpeedupGroup group{title, {}};
  for (const Overall& overall : analysis.overall) {
    if (is_wanted(overall.variant))
      group.rows.push_back({overall.variant, overall.speedup, overall.outcome});
  }
  return group;
}

SpeedupGroup speedups_by_configuration(const Analysis& analysis, const std::string& variant) {
  SpeedupGroup group{variant + ", the worst first", {}};
  for (const ConfigurationResult* result : worst_first(analysis, variant)) {
    if (const Comparison* comparison = find_by(result->comparisons, &Comparison::variant, variant))
      group.rows.push_back({label_of(analysis, *result), comparison->speedup, comparison->outcome});
  }
  return group;
}

Intervals speedups_by_axis(const Analysis& analysis, const std::string& variant) {
  return map_to_vector(axis_effects(analysis, variant), [](const AxisEffect& effect) {
    return SpeedupGroup{effect.workload + ": " + effect.axis,
                        map_to_vector(effect.levels, [](const AxisLevel& level) {
                          return Speedup{level.value, level.mean.speedup, level.mean.outcome};
                        })};
  });
}

HeatMap heat_map(const Matrix& matrix, const std::string& variant) {
  const auto [down, across] = down_and_across(matrix);
  HeatMap map{matrix.workload, down, across.empty() ? "speed-up" : join(across, ", "), {}, {}};
  Places rows;
  Places columns;
  for (const ConfigurationResult* result : matrix.results) {
    const Measurement& measurement = *result->measurement;
    const auto value = [&](const std::string& axis) { return value_on(measurement, axis); };
    const size_t row = rows.place_of(map_to_vector(down, value));
    const size_t column = columns.place_of(map_to_vector(across, value));
    if (row == map.lines.size()) map.lines.push_back({rows.keys[row], {}});
    auto& cells = map.lines[row].cells;
    cells.resize(columns.keys.size());
    if (const Comparison* comparison = find_by(result->comparisons, &Comparison::variant, variant))
      cells[column] = {measurement.configuration, comparison->speedup, comparison->outcome};
  }
  for (HeatMap::Line& line : map.lines) line.cells.resize(columns.keys.size());
  map.columns = map_to_vector(columns.keys, [](const Row& key) { return join(key, ", "); });
  return map;
}

Plot distribution_plot(const Analysis& analysis, const ConfigurationResult& result) {
  const Measurement& measurement = *result.measurement;
  Plot plot{Plot::Kind::strips, measurement.configuration, name_of_time(measurement.method), {}};
  for (const Series& series : measurement.series) {
    if (!is_plotted(*analysis.run, series.variant)) continue;
    std::vector<double> times = stats::steady_times(series, stats::method_for(measurement, series));
    std::ranges::sort(times);
    plot.traces.push_back(
        {series.variant, style_of(*analysis.run, series.variant),
         map_to_vector(times, [](double time) { return stats::Point{0, time}; })});
  }
  return plot;
}

Plot warm_up_plot(const Analysis& analysis, const ConfigurationResult& result) {
  const Measurement& measurement = *result.measurement;
  Plot plot{Plot::Kind::runs,
            measurement.configuration,
            name_of_time(measurement.method) + " by run",
            {}};
  for (const Series& series : measurement.series) {
    if (!is_plotted(*analysis.run, series.variant)) continue;
    const Method method = stats::method_for(measurement, series);
    const auto steady = stats::steady_samples(series, method);
    Trace& trace =
        plot.traces.emplace_back(Trace{series.variant, style_of(*analysis.run, series.variant)});
    for (const Sample& sample : series.samples) {
      if (sample.mode != Mode::cold && sample.mode != steady.front()->mode) continue;
      trace.points.push_back(
          {static_cast<double>(trace.points.size() + 1), stats::time_of(sample, method)});
    }
    trace.cold_points = trace.points.size() - steady.size();
  }
  return plot;
}

Plot sweep_plot(const Analysis& analysis, const Sweep& sweep) {
  Plot plot{Plot::Kind::sizes, sweep.name, sweep.axis, {}};
  for (const SweepFit& fit : sweep.fits) {
    if (is_plotted(*analysis.run, fit.variant))
      plot.traces.push_back({fit.variant, style_of(*analysis.run, fit.variant), fit.points});
  }
  return plot;
}

std::string run_svg(const Analysis& analysis) {
  const std::string variant = featured_variant(analysis);
  if (variant.empty()) return render_svg(title_of(analysis), {analysis.reason}, {});
  Intervals intervals = {overall_speedups(
      analysis, "Speed-up over " + analysis.baseline() + ", with 95% intervals",
      [&](const std::string& name) {
        return name == variant || (name != instrumented_variant && is_headline(analysis, name));
      })};
  if (analysis.processors.size() > 1) {
    SpeedupGroup& group = intervals.emplace_back(SpeedupGroup{variant + " on each CPU model", {}});
    for (const Processor& processor : analysis.processors) {
      if (const Overall* mean = find_by(processor.overall, &Overall::variant, variant))
        group.rows.push_back({processor.cpu, mean->speedup, mean->outcome});
    }
  }
  if (analysis.configurations.size() > 1)
    append(intervals, both_ends(speedups_by_configuration(analysis, variant), variant));
  std::vector<std::string> notes = {headline_of(analysis)};
  if (find_by(analysis.findings, &Finding::code, FindingCode::not_held_out) != nullptr)
    notes.emplace_back("Not all inputs were held out of training, which can flatter the result.");
  if (analysis.run->kind == RunKind::imported) notes.push_back(analysis.reason);
  return render_svg(title_of(analysis), notes, intervals);
}

}  // namespace pgokit::report
