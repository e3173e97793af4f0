#include "report/crossval_report.hpp"

#include <fmt/core.h>

#include "report/quantities.hpp"
#include "support/collections.hpp"

namespace pgokit::report {
namespace {

using namespace verdict;

Json row_json(const CrossvalRow& row) {
  return map_to_vector(row, [](const std::optional<CrossvalCell>& cell) {
    if (!cell) return Json();
    return Json{{"speedup", cell->speedup.value},
                {"low", cell->speedup.low},
                {"high", cell->speedup.high},
                {"outcome", name_of(cell->outcome)}};
  });
}

Table matrix_table(const Crossval& crossval) {
  Table table{{"trained on"}, {}};
  for (size_t trained = 0; trained < crossval.groups.size(); ++trained) {
    const Group& group = crossval.groups[trained];
    table.header.push_back(fmt::format("timed on {}", trained + 1));
    Row& row = table.rows.emplace_back(Row{fmt::format("{} {}", trained + 1, group.name)});
    for (size_t timed = 0; timed < crossval.groups.size(); ++timed) {
      const auto& cell = crossval.train_on_one[trained][timed];
      row.push_back(!cell ? ""
                          : fmt::format("{:.2f}{} ({:.0f}%)", cell->speedup.value,
                                        cell->outcome == stats::Outcome::slower ? "!" : "",
                                        100 * group.overlaps[timed]));
    }
  }
  return table;
}

Table summary_table(const Crossval& crossval) {
  const auto text_of = [](const std::optional<CrossvalCell>& cell) {
    return cell ? format_interval(cell->speedup) : "";
  };
  const bool left_out = !crossval.leave_one_out.empty();
  Table table{{"timed on", "trained on all"}, {}};
  if (left_out) append(table.header, {"trained on the rest", "overlap with the rest"});
  for (size_t timed = 0; timed < crossval.groups.size(); ++timed) {
    const Group& group = crossval.groups[timed];
    table.rows.push_back({group.name, text_of(crossval.train_on_all[timed])});
    if (left_out) {
      append(table.rows.back(),
             {text_of(crossval.leave_one_out[timed]), format_share(group.overlap_with_rest)});
    }
  }
  return table;
}

HeatMap heat_map(const Crossval& crossval) {
  HeatMap map{"Speed-up over release",
              {"trained on"},
              "timed on",
              map_to_vector(crossval.groups, &Group::name),
              {}};
  const auto add = [&](const std::string& trained, const CrossvalRow& row) {
    HeatMap::Line& line = map.lines.emplace_back(HeatMap::Line{{trained}, {}});
    for (size_t timed = 0; timed < row.size(); ++timed) {
      line.cells.emplace_back();
      if (row[timed])
        line.cells.back() = {map.columns[timed], row[timed]->speedup, row[timed]->outcome};
    }
  };
  add("everything", crossval.train_on_all);
  if (!crossval.leave_one_out.empty()) add("all but itself", crossval.leave_one_out);
  for (size_t trained = 0; trained < crossval.train_on_one.size(); ++trained)
    add("only " + crossval.groups[trained].name, crossval.train_on_one[trained]);
  return map;
}

}  // namespace

Page crossval_page(const Run& run) {
  const Crossval crossval = cross_validate(run);
  Document document = describe(crossval).document;
  Panel panel{document.front(), {heat_map(crossval)}};
  panel.section.blocks.emplace_back(
      Paragraph{fmt::format("From run {}, at {}{}.", run.id, run.started,
                            run.commit.empty() ? "" : ", of commit " + run.commit)});
  Page page = {panel};
  add_sections(page, folded({document.begin() + 1, document.end()}));
  return page;
}

Output describe(const Crossval& crossval) {
  Output output;
  output.document.push_back(
      {"Cross-validation", {Paragraph{crossval.expectation}, Paragraph{crossval.advice}}});
  if (!crossval.train_on_one.empty()) {
    output.document.push_back(
        {"Train on one: speed-up over release (the profiles' overlap); ! is surely slower",
         {matrix_table(crossval)}});
  }
  output.document.push_back(
      {"Speed-up over release, with and without its own training", {summary_table(crossval)}});
  output.json = {{"groups", map_to_vector(crossval.groups, &Group::name)},
                 {"overlap", map_to_vector(crossval.groups, &Group::overlaps)},
                 {"train_on_one", map_to_vector(crossval.train_on_one, row_json)},
                 {"leave_one_out", row_json(crossval.leave_one_out)},
                 {"train_on_all", row_json(crossval.train_on_all)},
                 {"expectation", crossval.expectation},
                 {"advice", crossval.advice},
                 {"add_to_training", crossval.to_add}};
  add_findings(output, crossval.findings);
  return output;
}

}  // namespace pgokit::report
