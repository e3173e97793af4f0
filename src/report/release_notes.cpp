#include "report/release_notes.hpp"

#include <fmt/core.h>

#include "report/detail_sections.hpp"
#include "report/plain_text.hpp"
#include "report/speed_sections.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::report {
namespace {

using namespace verdict;

// GitHub refuses more than 125,000 characters, and the release has notes of its own.
constexpr size_t most_bytes = 100'000;
constexpr size_t most_rows_open = 9;
constexpr size_t worst_rows_open = 5;
constexpr size_t most_findings_open = 4;
// Past this, times and costs would crowd out the speed-ups.
constexpr size_t most_configurations_with_details = 16;

void add_comparisons(Document& open, Document& details, const Analysis& analysis) {
  const size_t count = analysis.configurations.size();
  if (count <= most_rows_open) {
    open.push_back({"", {comparison_table(analysis, in_order(analysis))}});
    return;
  }
  Results results = worst_first(analysis, featured_variant(analysis));
  details.push_back({fmt::format("All {} configurations, the worst first", count),
                     {comparison_table(analysis, results)}});
  results.resize(worst_rows_open);
  open.push_back({fmt::format("The {} worst of {} configurations", worst_rows_open, count),
                  {comparison_table(analysis, results)}});
}

void add_findings(Document& open, Document& details, const Findings& findings) {
  if (findings.empty()) return;
  const auto messages = map_to_vector(findings, &Finding::message);
  const auto rest = messages.begin() + std::min(messages.size(), most_findings_open);
  open.push_back({"Findings", {List{{messages.begin(), rest}}}});
  if (rest != messages.end())
    details.push_back(
        {count_of(messages.end() - rest, "more finding"), {List{{rest, messages.end()}}}});
}

// Keeps the first `most` of each section's blocks and each table's rows, and says so.
void cut_short(Section& section, size_t most) {
  bool was_cut = false;
  const auto cut = [&](auto& items) {
    was_cut = was_cut || items.size() > most;
    items.resize(std::min(items.size(), most));
  };
  cut(section.blocks);
  for (auto& block : section.blocks) {
    if (auto* table = std::get_if<Table>(&block)) cut(table->rows);
    if (auto* list = std::get_if<List>(&block)) cut(list->items);
  }
  if (was_cut)
    section.blocks.emplace_back(
        Paragraph{"Cut short to fit. The HTML, CSV and JSON reports have the rest."});
}

Document fitted(const Document& whole) {
  constexpr size_t fewest_rows = 4;
  Document document = whole;
  for (size_t most = 2000; most >= fewest_rows && render_markdown(document).size() > most_bytes;
       most = most * 3 / 4) {
    document = whole;
    for (Section& section : document) cut_short(section, most);
    for_each_text(document, [&](std::string& text) { text = shortened(text, 200 + 4 * most); });
  }
  return document;
}

}  // namespace

Document release_notes(const Analysis& analysis) {
  const Run& run = *analysis.run;
  Document open = {headline_section(analysis)};
  Document details;
  if (analysis.processors.size() > 1) open.push_back(processor_section(analysis));
  add_comparisons(open, details, analysis);
  add_findings(open, details, analysis.findings);
  open.push_back({"How it was measured", {training_and_timing(analysis)}});
  append(open, reproduction(run));

  append(details, attribution_sections(analysis));
  if (!analysis.sweeps.empty()) details.push_back(sweeps_section(analysis.sweeps));
  if (run.measurements.size() <= most_configurations_with_details)
    append(details, table_sections(analysis, true));
  append(details, background_sections(analysis));
  append(open, folded(std::move(details)));
  return fitted(open);
}

}  // namespace pgokit::report
