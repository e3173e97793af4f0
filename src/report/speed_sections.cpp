#include "report/speed_sections.hpp"

#include <fmt/core.h>

#include <map>

#include "recipe/names.hpp"
#include "report/quantities.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::report {

using namespace verdict;

bool is_headline(const Analysis& analysis, const std::string& name) {
  const VariantRecord& variant = *find_by(analysis.run->variants, &VariantRecord::name, name);
  if (variant.is_own && !variant.steps.empty()) return variant.name == analysis.chosen;
  return variant.contender || variant.name == instrumented_variant || variant.name == pgo_variant;
}

std::string featured_variant(const Analysis& analysis) {
  if (analysis.chosen != analysis.baseline()) return analysis.chosen;
  const auto merit = [&](const Overall& overall) {
    return std::pair(
        find_by(analysis.run->variants, &VariantRecord::name, overall.variant)->contender,
        overall.speedup.value);
  };
  return analysis.overall.empty() ? "" : std::ranges::max(analysis.overall, {}, merit).variant;
}

Results in_order(const Analysis& analysis) {
  return map_to_vector(analysis.configurations, [](const auto& each) { return &each; });
}

Results worst_first(const Analysis& analysis, const std::string& variant) {
  Results results = in_order(analysis);
  std::ranges::sort(results, {}, [&](const ConfigurationResult* result) {
    const Comparison* comparison = find_by(result->comparisons, &Comparison::variant, variant);
    if (comparison == nullptr) return std::tuple(true, true, 0.0, result);
    return std::tuple(false, comparison->outcome != stats::Outcome::slower,
                      comparison->speedup.value, result);
  });
  return results;
}

std::string label_of(const Analysis& analysis, const ConfigurationResult& result) {
  const bool may_flatter = !analysis.run->profile.empty() && !result.measurement->held_out;
  return result.measurement->configuration + (may_flatter ? " (not held out)" : "");
}

std::string title_of(const Analysis& analysis) {
  const std::string& project = analysis.run->project;
  return (project.empty() ? "" : project + ": ") + name_of(analysis.verdict);
}

std::string headline_of(const Analysis& analysis) {
  const Overall* overall = find_by(analysis.overall, &Overall::variant, featured_variant(analysis));
  if (overall == nullptr) return {};
  std::string text = fmt::format("Speed-up of {} over {}: {}", overall->variant,
                                 analysis.baseline(), format_interval(overall->speedup));
  std::map<stats::Outcome, size_t> counts;
  for (const ConfigurationResult& result : analysis.configurations) {
    if (const auto* comparison =
            find_by(result.comparisons, &Comparison::variant, overall->variant))
      ++counts[comparison->outcome];
  }
  const auto tally = map_to_vector(counts, [](const auto& count) {
    return fmt::format("{} {}", count.second, name_of(count.first));
  });
  if (analysis.configurations.size() > 1) text += ". Configurations: " + join(tally, ", ");
  return text + ".";
}

Section verdict_section(const Analysis& analysis) {
  const bool several = analysis.configurations.size() > 1;
  Section section{title_of(analysis), {Paragraph{analysis.reason}}};
  Table table{{"variant", "speed-up over " + analysis.baseline(), "outcome"}, {}};
  if (several) append(table.header, {"worst configuration", "its speed-up"});
  for (const Overall& overall : analysis.overall) {
    if (!is_headline(analysis, overall.variant)) continue;
    table.rows.push_back(
        {overall.variant, format_interval(overall.speedup), name_of(overall.outcome)});
    if (several)
      append(table.rows.back(), {overall.worst_configuration, format_interval(overall.worst)});
  }
  if (!table.rows.empty()) section.blocks.emplace_back(table);
  return section;
}

Section headline_section(const Analysis& analysis) {
  Section section = verdict_section(analysis);
  if (const std::string headline = headline_of(analysis); !headline.empty())
    section.blocks.insert(section.blocks.begin(), Paragraph{headline, true});
  return section;
}

Table comparison_table(const Analysis& analysis, const Results& results) {
  const Run& run = *analysis.run;
  Table table{{"configuration", analysis.baseline()}, {}};
  for (size_t index = 1; index < run.variants.size(); ++index) {
    if (!is_headline(analysis, run.variants[index].name)) continue;
    table.header.push_back(run.variants[index].name);
    if (run.variants[index].contender) table.header.emplace_back("outcome");
  }
  for (const ConfigurationResult* result : results) {
    const Distribution* baseline =
        find_by(result->distributions, &Distribution::variant, analysis.baseline());
    Row row = {label_of(analysis, *result),
               baseline == nullptr ? "" : format_time(baseline->time.median)};
    for (size_t index = 1; index < run.variants.size(); ++index) {
      if (!is_headline(analysis, run.variants[index].name)) continue;
      const Comparison* comparison =
          find_by(result->comparisons, &Comparison::variant, run.variants[index].name);
      row.push_back(comparison == nullptr ? "" : format_interval(comparison->speedup));
      if (run.variants[index].contender)
        row.emplace_back(comparison == nullptr ? "" : name_of(comparison->outcome));
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

Section processor_section(const Analysis& analysis) {
  Table table{{"CPU model", "configurations", "variant", "speed-up", "outcome"}, {}};
  for (const Processor& processor : analysis.processors) {
    for (const Overall& overall : processor.overall) {
      if (!is_headline(analysis, overall.variant)) continue;
      table.rows.push_back({processor.cpu, std::to_string(processor.configurations),
                            overall.variant, format_interval(overall.speedup),
                            name_of(overall.outcome)});
    }
  }
  return {"Mean for each CPU model", {table}};
}

}  // namespace pgokit::report
