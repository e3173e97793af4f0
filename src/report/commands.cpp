#include "report/commands.hpp"

#include <fmt/core.h>

#include "model/json.hpp"
#include "report/quantities.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit {

PGOKIT_JSON(PlannedConfiguration, name, trained, timed, held_out)
PGOKIT_JSON(PlannedStep, step, reason)
PGOKIT_JSON(Diagnosis, subject, ok, detail, remedy)
PGOKIT_JSON(ShareChange, name, before, after)

namespace report {
namespace {

Output one_line(const std::string& text, Json json) {
  return {{{"", {Paragraph{text}}}}, std::move(json)};
}

Table function_table(const std::vector<FunctionShare>& functions) {
  return {{"share", "function"}, map_to_vector(functions, [](const FunctionShare& function) {
            return Row{format_share(function.share), function.name};
          })};
}

void add_time_spent(Output& output, const std::vector<TimeSpent>& times) {
  const auto parts = map_to_vector(times, [](const TimeSpent& spent) {
    return spent.activity + " " + format_time(spent.time.count());
  });
  output.document.push_back({"", {Paragraph{"Time: " + join(parts, ", ") + "."}}});
  output.json["time_spent"] = times;
}

}  // namespace

Json variants_json(const std::vector<VariantRecord>& variants) {
  Json json = Json::object();
  for (const VariantRecord& variant : variants) {
    json[variant.name] = {{"program", variant.program},
                          {"bytes", variant.bytes},
                          {"steps", variant.steps},
                          {"build_time", variant.build_time}};
    if (variant.freshness) json[variant.name]["freshness"] = *variant.freshness;
  }
  return json;
}

Output describe(const InitResult& result) {
  std::string text =
      fmt::format("Wrote {} for {}, built with {}. Give it a real workload, then run `pgo run`.",
                  result.file.string(), result.programs.front(), result.system);
  if (!result.promising_compiler.empty()) {
    text += fmt::format(" The compiler is {}. {} may gain more, and the file shows how to try it.",
                        result.compiler, result.promising_compiler);
  }
  return one_line(
      text, {{"config", result.file}, {"system", result.system}, {"programs", result.programs}});
}

Output describe(const TrainResult& result) {
  Output output =
      one_line(fmt::format("Trained on {}: {}",
                           count_of(result.manifest.configurations.size(), "configuration"),
                           result.profile.string()),
               {{"profile", result.profile}});
  add_findings(output, result.findings);
  add_time_spent(output, result.time_spent);
  return output;
}

Output describe(const BuildResult& result) {
  Table table{{"variant", "size", "profile applied", "program"}, {}};
  for (const VariantRecord& variant : result.variants) {
    table.rows.push_back({variant.name, format_quantity(variant.bytes, "B"),
                          variant.freshness ? format_share(variant.freshness->share) : "",
                          variant.program});
  }
  Output output{{{"", {table}}},
                {{"chosen", result.chosen}, {"variants", variants_json(result.variants)}}};
  add_findings(output, result.findings);
  add_time_spent(output, result.time_spent);
  return output;
}

Output describe(const CheckResult& result) {
  Output output = one_line(
      fmt::format("{}: {} of the profile's weight matches the source; the threshold is {:g}%.{}",
                  result.is_fresh() ? "Fresh" : "Stale, so run pgo-train",
                  format_share(result.freshness.share), 100 * result.threshold,
                  result.lacks_a_hot_function()
                      ? " A function with over 5% of it has lost its counts."
                      : ""),
      {{"profile", result.profile},
       {"fresh", result.is_fresh()},
       {"share", result.freshness.share},
       {"threshold", result.threshold},
       {"lost", result.freshness.lost}});
  if (!result.freshness.lost.empty()) {
    output.document.push_back({"Changed or gone", {function_table(result.freshness.lost)}});
  }
  return output;
}

Output describe(const Plan& plan) {
  const Table configurations{
      {"configuration", "trained", "timed"},
      map_to_vector(plan.configurations, [](const PlannedConfiguration& each) {
        return Row{each.name, each.trained ? "yes" : "no",
                   !each.timed     ? "no"
                   : each.held_out ? "held out"
                                   : "not held out"};
      })};
  const List steps{map_to_vector(
      plan.steps, [](const PlannedStep& each) { return each.step + ": " + each.reason; })};
  return {{{"", {configurations}}, {"`pgo run` would", {steps}}},
          {{"configurations", plan.configurations}, {"steps", plan.steps}}};
}

Output describe(const std::vector<Diagnosis>& diagnoses) {
  const Table table{{"check", "state", "detail"},
                    map_to_vector(diagnoses, [](const Diagnosis& each) {
                      return Row{each.subject, each.ok ? "ok" : "PROBLEM",
                                 each.detail + (each.remedy.empty() ? "" : ". " + each.remedy)};
                    })};
  return {{{"", {table}}},
          {{"ok", std::ranges::all_of(diagnoses, &Diagnosis::ok)}, {"checks", diagnoses}}};
}

Output describe(const ProfileInspection& inspection) {
  const auto& manifest = inspection.manifest;
  const List facts{
      {fmt::format("{} ran, with {} counts.", count_of(inspection.functions, "function"),
                   format_quantity(inspection.count, "")),
       manifest ? fmt::format("Origin: the project {}, built with {} and {}; {} counters.",
                              manifest->project, manifest->compiler.text(), manifest->build.system,
                              Json(manifest->profile.counting).get<std::string>())
                : "Origin: unknown; no manifest beside it describes it."}};
  Output output{
      {{inspection.file, {facts}}, {"Hot functions", {function_table(inspection.hot_functions)}}},
      {{"kind", "profile"},
       {"functions", inspection.functions},
       {"count", inspection.count},
       {"hot_functions", inspection.hot_functions},
       {"manifest", manifest}}};
  if (manifest) {
    const auto row_of = [](const Contribution& each) {
      return Row{each.name, format_share(each.share),
                 join(map_to_vector(each.hot_functions, &FunctionShare::name), "; ")};
    };
    output.document.push_back({"Configurations",
                               {Table{{"configuration", "share", "hot functions"},
                                      map_to_vector(manifest->configurations, row_of)}}});
  }
  return output;
}

Output describe(const ProfileDifference& difference) {
  Output output = one_line(
      "The profiles overlap by " + format_share(difference.overlap) + ".",
      {{"kind", "difference"}, {"overlap", difference.overlap}, {"changes", difference.changes}});
  const Table table{{"first", "second", "function"},
                    map_to_vector(difference.changes, [](const ShareChange& change) {
                      return Row{format_share(change.before), format_share(change.after),
                                 change.name};
                    })};
  if (!table.rows.empty()) output.document.push_back({"Largest changes of share", {table}});
  return output;
}

Output describe_cleaning(uintmax_t bytes) {
  return one_line("Freed " + format_quantity(bytes, "B") + ".", {{"freed_bytes", bytes}});
}

}  // namespace report
}  // namespace pgokit
