#include "report/detail_sections.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "recipe/names.hpp"
#include "report/differences.hpp"
#include "report/quantities.hpp"
#include "report/speed_sections.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::report {
namespace {

using namespace verdict;

// Each build of ours, or of the user's own, beside the one before it in the chosen recipe.
Table builds_table(const Analysis& analysis, bool own) {
  const auto speedup_of = [&](const std::string& name) {
    const Overall* overall = find_by(analysis.overall, &Overall::variant, name);
    return overall == nullptr ? stats::Interval{1, 1, 1} : overall->speedup;
  };
  Table table{{"variant", "speed-up", "gain", "from", "size", "build time"}, {}};
  const VariantRecord* before = &analysis.run->variants.front();
  for (const VariantRecord& variant : analysis.run->variants) {
    const bool is_baseline = &variant == &analysis.run->variants.front();
    if (variant.is_own != own || (variant.steps.empty() && (own || !is_baseline))) continue;
    const VariantRecord* base =
        own ? find_by(analysis.run->variants, &VariantRecord::name, analysis.chosen) : before;
    if (!own && variant.steps.size() == 1) base = &analysis.run->variants.front();
    Command steps = variant.steps;
    std::erase_if(steps, [&](const std::string& step) { return has(base->steps, step); });
    const std::string added = own ? "its own settings" : join(steps, ", ");
    table.rows.push_back(
        {variant.name, is_baseline ? "" : format_interval(speedup_of(variant.name)),
         is_baseline
             ? ""
             : fmt::format(
                   "{:+.1f}%",
                   100 * (speedup_of(variant.name).value / speedup_of(base->name).value - 1)),
         is_baseline ? "" : (added.empty() ? "a repaired profile" : added) + " on " + base->name,
         format_quantity(variant.bytes, "B"), format_time(variant.build_time.count())});
    if (recipe_with_steps(variant.steps).profile) before = &variant;
  }
  return table;
}

// A row for each variant of each configuration.
template <typename Cells>
Table table_by_variant(const Analysis& analysis, Row header, const Cells& cells_of) {
  const bool several = analysis.configurations.size() > 1;
  header.insert(header.begin(), "variant");
  if (several) header.insert(header.begin(), "configuration");
  Table table{header, {}};
  for (const ConfigurationResult& result : analysis.configurations) {
    for (const Distribution& distribution : result.distributions) {
      Row& row = table.rows.emplace_back();
      if (several) row.push_back(result.measurement->configuration);
      row.push_back(distribution.variant);
      append(row, cells_of(distribution));
    }
  }
  return table;
}

Table distribution_table(const Analysis& analysis) {
  return table_by_variant(
      analysis, {"runs", "min", "p10", "median", "p90", "mean", "CV", "outliers", "cold"},
      [](const Distribution& distribution) {
        const stats::Summary& time = distribution.time;
        return Row{std::to_string(time.count),
                   format_time(time.min),
                   format_time(time.p10),
                   format_time(time.median),
                   format_time(time.p90),
                   format_time(time.mean),
                   format_share(time.cv),
                   std::to_string(time.outliers),
                   some_of(map_to_vector(distribution.cold_times, format_time))};
      });
}

Table cost_table(const Analysis& analysis) {
  const auto title_of = [](const Metric& metric) {
    return metric.name + (metric.better == Better::lower    ? " ↓"
                          : metric.better == Better::higher ? " ↑"
                                                            : "");
  };
  Row titles;
  std::map<std::string, size_t> columns;
  for (const ConfigurationResult& result : analysis.configurations) {
    for (const Distribution& distribution : result.distributions) {
      for (const Metric& metric : distribution.metrics) {
        if (columns.try_emplace(title_of(metric), titles.size()).second)
          titles.push_back(title_of(metric));
      }
    }
  }
  if (titles.empty()) return {};
  return table_by_variant(analysis, titles, [&](const Distribution& distribution) {
    Row cells(titles.size());
    for (const Metric& metric : distribution.metrics) {
      std::string& cell = cells[columns.at(title_of(metric))];
      if (cell.empty()) cell = format_quantity(metric.value, metric.unit);
    }
    return cells;
  });
}

Table coverage_table(const Run& run) {
  Table table{{"configuration", "in untrained code", "mostly in"}, {}};
  for (const Measurement& measurement : run.measurements) {
    if (!measurement.coverage) continue;
    const auto functions = map_to_vector(measurement.coverage->functions, &FunctionShare::name);
    table.rows.push_back({measurement.configuration,
                          format_share(measurement.coverage->untrained_share),
                          functions.empty() ? "nothing" : some_of(functions)});
  }
  return table;
}

std::string describe_methods(const Run& run) {
  static const std::map<Method, std::string> names = {
      {Method::solo_wall, "wall time of solo runs, paired in random order"},
      {Method::shared_cpu, "CPU time of runs that share one core, checked against solo runs"},
      {Method::self_timed, "the program's own timings, paired in random order"},
      {Method::unpaired, "unpaired results from elsewhere"}};
  std::vector<std::string> used;
  for (const auto& [method, name] : names) {
    const size_t count = std::ranges::count(run.measurements, method, &Measurement::method);
    if (count == run.measurements.size()) return name;
    if (count > 0) used.push_back(fmt::format("{} ({})", name, count_of(count, "configuration")));
  }
  return join(used, "; ");
}

// One line for each CPU model.
std::vector<std::string> describe_machines(const Run& run) {
  std::map<std::string, std::string> lines;
  for (const Measurement& measurement : run.measurements) {
    const Machine& machine = run.machine_of(measurement);
    if (machine.cores == 0 || lines.contains(machine.cpu)) continue;
    lines[machine.cpu] = fmt::format("{}: {}, {}, {}, load {:.2f}, governor {}.",
                                     measurement.machine ? "Farm node" : "Machine", machine.cpu,
                                     count_of(machine.cores, "core"), machine.system, machine.load,
                                     machine.governor.empty() ? "unknown" : machine.governor);
  }
  return map_to_vector(lines, [](const auto& line) { return line.second; });
}

// Each as it is spelt, since a redacted line has words for a shell to expand.
std::vector<std::string> quoted_words(std::string_view line) {
  std::vector<std::string> words(1);
  bool is_quoted = false;
  bool is_escaped = false;
  for (const char letter : line) {
    if (letter == ' ' && !is_quoted && !is_escaped) {
      words.emplace_back();
      continue;
    }
    words.back() += letter;
    if (letter == '\'' && !is_escaped) is_quoted = !is_quoted;
    is_escaped = letter == '\\' && !is_quoted && !is_escaped;
  }
  return words;
}

// With the seed, and without --output, whose folder a fresh checkout may lack.
std::string command_to_reproduce(const Run& run) {
  const std::vector<std::string> words = quoted_words(run.command);
  const auto options_end = std::ranges::find(words, "--");
  std::vector<std::string> kept;
  bool has_seed = run.kind == RunKind::imported;
  bool is_output_file = false;
  for (const std::string& quoted : std::span(words.begin(), options_end)) {
    if (std::exchange(is_output_file, false)) continue;
    const std::string_view word = std::string_view(quoted).substr(quoted.starts_with('\'') ? 1 : 0);
    is_output_file = word == "--output" || word == "-o";
    has_seed = has_seed || word.starts_with("--seed");
    if (!word.starts_with("--output") && !word.starts_with("-o")) kept.push_back(quoted);
  }
  if (!has_seed) kept.push_back(fmt::format("--seed {}", run.seed));
  kept.insert(kept.end(), options_end, words.end());
  return join(kept, " ");
}

}  // namespace

Document attribution_sections(const Analysis& analysis) {
  Document document;
  if (const Table steps = builds_table(analysis, false); steps.rows.size() > 2)
    document.push_back({"Where the gain comes from", {steps}});
  if (const Table own = builds_table(analysis, true); !own.rows.empty())
    document.push_back({"Opt-in gains, apart from the verdict", {own}});
  return document;
}

Document table_sections(const Analysis& analysis, bool are_details) {
  Document document;
  const auto add = [&](const char* title, Table table) {
    if (table.rows.empty()) return;
    document.emplace_back(Section{title, {}, are_details}).blocks.emplace_back(std::move(table));
  };
  add("Times", distribution_table(analysis));
  add("Costs and metrics (the arrow points to better)", cost_table(analysis));
  add("Coverage", coverage_table(*analysis.run));
  return document;
}

Section search_section(const Run& run) {
  std::vector<std::string> names;
  for (const RaceResult& raced : run.attempts) {
    if (!has(names, raced.candidate)) names.push_back(raced.candidate);
  }
  return {"Candidates raced on training inputs", {Paragraph{join(names, ", ")}}, true};
}

Section sweep_section(const Sweep& sweep) {
  Table table{{"variant", "fixed cost", "cost per item"}, {}};
  List summaries;
  for (const SweepFit& fit : sweep.fits) {
    table.rows.push_back(
        {fit.variant, format_time(fit.line.fixed), format_time(fit.line.per_item)});
    if (!fit.summary.empty()) summaries.items.push_back(fit.summary);
  }
  return {"Sweep of " + sweep.name + " over " + sweep.axis, {table, summaries}};
}

Section sweeps_section(const std::vector<Sweep>& sweeps) {
  Section all{"Sweeps"};
  for (const Section& each : map_to_vector(sweeps, sweep_section)) {
    all.blocks.emplace_back(Paragraph{each.title});
    append(all.blocks, each.blocks);
  }
  return all;
}

List training_and_timing(const Analysis& analysis) {
  const Run& run = *analysis.run;
  List facts{
      {"Timing: " + describe_methods(run) + ".",
       fmt::format("Intervals: 95%{}. Minimum effect: {:g}%.",
                   run.measurements.size() > 1 ? ", for all configurations together; the overall "
                                                 "figure is their weighted geometric mean"
                                               : "",
                   100 * run.min_effect)}};
  if (!run.profile.empty()) {
    facts.items.push_back(
        fmt::format("Profile: {}, trained on {}. {} of {} timed are held out.", run.profile,
                    count_of(run.trained_configurations, "configuration"),
                    std::ranges::count(run.measurements, true, &Measurement::held_out),
                    run.measurements.size()));
  }
  return facts;
}

Section method_section(const Analysis& analysis) {
  const Run& run = *analysis.run;
  List facts = training_and_timing(analysis);
  std::vector<std::string> sizes;
  for (const VariantRecord& variant : run.variants) {
    if (!is_headline(analysis, variant.name)) continue;
    if (variant.bytes > 0)
      sizes.push_back(variant.name + " " + format_quantity(variant.bytes, "B"));
    if (variant.freshness) {
      facts.items.push_back(fmt::format("The compiler applied {} of the profile's weight to {}.",
                                        format_share(variant.freshness->share), variant.name));
    }
  }
  if (!sizes.empty()) facts.items.push_back("Binary size: " + join(sizes, ", ") + ".");
  if (!run.compiler.empty()) facts.items.push_back("Compiler: " + run.compiler + ".");
  if (!run.commit.empty()) facts.items.push_back("Commit: " + run.commit + ".");
  append(facts.items, describe_machines(run));
  if (run.id > 0)
    facts.items.push_back(fmt::format("Run {}, at {}: {}", run.id, run.started, run.command));
  return {"Method", {facts}};
}

Section time_section(const Run& run) {
  Seconds total{};
  for (const TimeSpent& spent : run.time_spent) total += spent.time;
  Table table{{"activity", "time", "share"}, {}};
  for (const TimeSpent& spent : run.time_spent) {
    table.rows.push_back(
        {spent.activity, format_time(spent.time.count()), format_share(spent.time / total)});
  }
  table.rows.push_back({"total", format_time(total.count()), ""});
  return {"Where its time went", {table}};
}

Document reproduction(const Run& run) {
  if (run.command.empty()) return {};
  return {{"",
           {Paragraph{run.commit.empty() ? "To reproduce it:"
                                         : "To reproduce it, at commit " + run.commit + ":"},
            Code{command_to_reproduce(run)}}}};
}

Document background_sections(const Analysis& analysis) {
  const Run& run = *analysis.run;
  Output background;
  add_differences(background, run);
  if (!run.attempts.empty()) background.document.push_back(search_section(run));
  background.document.push_back(method_section(analysis));
  if (!run.time_spent.empty()) background.document.push_back(time_section(run));
  return folded(std::move(background.document));
}

}  // namespace pgokit::report
