#include "report/run_page.hpp"

#include <fmt/core.h>

#include "report/detail_sections.hpp"
#include "report/output.hpp"
#include "report/run_charts.hpp"
#include "report/speed_sections.hpp"
#include "support/collections.hpp"

namespace pgokit::report {
namespace {

using namespace verdict;

constexpr size_t most_plots = 500;

void add_speedups(Page& page, const Analysis& analysis, const std::string& featured) {
  const auto is_shown = [&](const std::string& name) {
    return name == featured || is_headline(analysis, name);
  };
  Panel panel{{"Speed-ups",
               {Paragraph{"Over " + analysis.baseline() +
                          ", with 95% intervals. Right of the line is faster."}}},
              {Intervals{overall_speedups(analysis, "Overall", is_shown)}}};
  Intervals by_configuration = {speedups_by_configuration(analysis, featured)};
  for (const VariantRecord& variant : analysis.run->variants) {
    if (variant.contender && variant.name != featured && variant.name != analysis.baseline() &&
        is_shown(variant.name))
      by_configuration.push_back(speedups_by_configuration(analysis, variant.name));
  }
  if (analysis.configurations.size() > 1) panel.charts.emplace_back(std::move(by_configuration));
  page.push_back(std::move(panel));
}

void add_matrices(Page& page, const Analysis& analysis, const std::string& featured) {
  const auto maps = map_to_vector(matrices_of(analysis), [&](const Matrix& matrix) {
    return Chart(heat_map(matrix, featured));
  });
  if (maps.empty()) return;
  page.push_back(
      {{"Heat map", {Paragraph{"The speed-up of " + featured + " on each configuration."}}}, maps});
  if (const Intervals effects = speedups_by_axis(analysis, featured); !effects.empty()) {
    page.push_back({{"Effect of each axis",
                     {Paragraph{"The mean speed-up of " + featured +
                                " over the configurations that share a value."}}},
                    {effects}});
  }
}

void add_attribution(Page& page, const Analysis& analysis) {
  for (const Section& section : attribution_sections(analysis)) {
    const auto& rows = std::get<Table>(section.blocks.front()).rows;
    const auto is_listed = [&](const std::string& name) {
      return std::ranges::any_of(rows, [&](const Row& row) { return row.front() == name; });
    };
    page.push_back({section, {Intervals{overall_speedups(analysis, "", is_listed)}}});
  }
}

void add_sweeps(Page& page, const Analysis& analysis) {
  if (analysis.sweeps.empty()) return;
  const auto plots = map_to_vector(analysis.sweeps,
                                   [&](const Sweep& sweep) { return sweep_plot(analysis, sweep); });
  page.push_back({sweeps_section(analysis.sweeps), {plots}});
}

template <typename Plotter>
Panel plots_panel(const Analysis& analysis, const Results& results, const std::string& title,
                  std::string text, const Plotter& plot_of) {
  std::vector<Plot> plots;
  for (size_t index = 0; index < std::min(results.size(), most_plots); ++index) {
    if (Plot plot = plot_of(analysis, *results[index]); !plot.traces.empty())
      plots.push_back(std::move(plot));
  }
  if (results.size() > most_plots)
    text +=
        fmt::format(" These are the {} worst of {} configurations.", most_plots, results.size());
  return {{title, {Paragraph{text}}}, {plots}};
}

}  // namespace

Page run_page(const Analysis& analysis, const Page& context) {
  const std::string featured = featured_variant(analysis);
  Output opening{{headline_section(analysis)}, {}};
  if (analysis.processors.size() > 1) opening.document.push_back(processor_section(analysis));
  add_findings(opening, analysis.findings);
  Page page;
  add_sections(page, std::move(opening.document));
  if (!featured.empty()) {
    add_speedups(page, analysis, featured);
    add_matrices(page, analysis, featured);
  }
  add_attribution(page, analysis);
  add_sweeps(page, analysis);

  const Results results = worst_first(analysis, featured);
  page.push_back(
      plots_panel(analysis, results, "Distributions",
                  "A dot is a run, or a quantile where there are over 40. The bar is the median.",
                  distribution_plot));
  page.push_back(plots_panel(
      analysis, results, "Warm-up traces",
      "The runs in order. Those with a ring are warm-up, and count for nothing.", warm_up_plot));
  append(page, context);
  add_sections(page, {{"How it was measured", {training_and_timing(analysis)}}});
  add_sections(page, reproduction(*analysis.run));
  add_sections(
      page,
      {{"All variants by configuration", {comparison_table(analysis, in_order(analysis))}, true}});
  add_sections(page, table_sections(analysis, true));
  add_sections(page, background_sections(analysis));
  return page;
}

}  // namespace pgokit::report
