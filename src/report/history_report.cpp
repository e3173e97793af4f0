#include "report/history_report.hpp"

#include <fmt/core.h>

#include "report/quantities.hpp"
#include "report/run_json.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::report {
namespace {

// A run in which nothing beat the baseline gained nothing, and must not go missing for that.
std::optional<stats::Interval> chosen_speedup(const Json& conclusion) {
  if (conclusion.at("chosen") == conclusion.at("baseline") && !conclusion.at("overall").empty())
    return stats::Interval{1, 1, 1};
  for (const Json& overall : conclusion.at("overall")) {
    if (overall.at("variant") == conclusion.at("chosen"))
      return stats::Interval{overall.at("speedup"), overall.at("low"), overall.at("high")};
  }
  return std::nullopt;
}

// Runs that differ in this measured different things.
std::string scope_of(const Json& conclusion) {
  const auto describe = [](const Json& processor) {
    const std::string cpu = processor.at("cpu");
    return count_of(processor.at("configurations"), "configuration") +
           (cpu.empty() ? "" : " on " + cpu);
  };
  return join(map_to_vector(conclusion.at("processors"), describe), ", ");
}

}  // namespace

Output describe_history(const std::vector<PastRun>& runs) {
  Table table{{"run", "started", "commit", "variant", "speed-up", "verdict", "command"}, {}};
  Json json = {{"runs", Json::array()}, {"crossvals", Json::array()}};
  for (const auto& [run, conclusion] : runs) {
    Row& row = table.rows.emplace_back(Row{std::to_string(run.id), run.started, run.commit});
    Json entry = circumstances_json(run);
    if (conclusion.is_null()) {
      append(row, {"", "", "", run.command});
      json["crossvals"].push_back(std::move(entry));
      continue;
    }
    const auto speedup = chosen_speedup(conclusion);
    append(row, {conclusion.at("chosen"), speedup ? format_interval(*speedup) : "",
                 conclusion.at("verdict"), run.command});
    entry.update(conclusion);
    json["runs"].push_back(std::move(entry));
  }
  Output output{{{"", {table}}}, std::move(json)};
  if (runs.empty()) output.document = {{"", {Paragraph{"No run is stored."}}}};
  return output;
}

Intervals history_chart(const std::vector<PastRun>& runs) {
  Intervals intervals;
  for (const auto& [run, conclusion] : runs) {
    const auto speedup = conclusion.is_null() ? std::nullopt : chosen_speedup(conclusion);
    if (!speedup) continue;
    const std::string title = fmt::format(
        "Over {}, in {}", conclusion.at("baseline").get<std::string>(), scope_of(conclusion));
    if (intervals.empty() || intervals.back().title != title) intervals.push_back({title, {}});
    const std::string label = fmt::format(
        "Run {}, {}{}: {} ({})", run.id, run.started.substr(0, run.started.find('T')),
        run.commit.empty() ? "" : ", " + run.commit, conclusion.at("chosen").get<std::string>(),
        conclusion.at("verdict").get<std::string>());
    intervals.back().rows.push_back({label, *speedup, stats::classify(*speedup, run.min_effect)});
  }
  return intervals;
}

std::vector<Row> history_records(const std::vector<PastRun>& runs) {
  std::vector<Row> records = {{"run", "started", "commit", "baseline", "variant", "verdict",
                               "command", "speedup", "low", "high"}};
  for (const auto& [run, conclusion] : runs) {
    if (conclusion.is_null()) continue;
    Row& record = records.emplace_back(Row{std::to_string(run.id), run.started, run.commit,
                                           conclusion.at("baseline"), conclusion.at("chosen"),
                                           conclusion.at("verdict"), run.command});
    if (const auto speedup = chosen_speedup(conclusion))
      append(record, map_to_vector(std::array{speedup->value, speedup->low, speedup->high},
                                   format_exactly));
    record.resize(records.front().size());
  }
  return records;
}

}  // namespace pgokit::report
