#include "report/differences.hpp"

#include <fmt/core.h>

#include <set>

#include "explain/portability.hpp"
#include "explain/symbols.hpp"
#include "model/build_facts_json.hpp"
#include "recipe/names.hpp"
#include "report/plain_text.hpp"
#include "report/privacy.hpp"
#include "report/quantities.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::report {
namespace {

using Variants = std::vector<VariantRecord>;
using Texts = std::vector<std::string>;

constexpr size_t functions_shown = 15;
constexpr size_t functions_in_json = 200;
constexpr size_t longest_function_name = 70;

// What only the baseline has, and what only the variant has.
struct Contrast {
  std::string aspect;
  Texts before;
  Texts after;
};

Texts only_in(const Texts& these, const Texts& others) {
  const std::set<std::string> theirs(others.begin(), others.end());
  Texts ours = these;
  std::erase_if(ours, [&](const std::string& text) { return theirs.contains(text); });
  return ours;
}

std::vector<Contrast> contrasts_of(const BuildFacts& baseline, const BuildFacts& build) {
  std::vector<Contrast> contrasts;
  const auto compare = [&](const char* aspect, const auto& texts_of) {
    const Texts before = std::invoke(texts_of, baseline);
    const Texts after = std::invoke(texts_of, build);
    if (before != after)
      contrasts.push_back({aspect, only_in(before, after), only_in(after, before)});
  };
  compare("origin", [](const BuildFacts& facts) {
    return Texts{facts.origin.empty() ? "the source folder" : facts.origin};
  });
  compare("compiler", [](const BuildFacts& facts) {
    return Texts{facts.compiler.empty() ? "not recorded" : facts.compiler};
  });
  // What a prebuilt binary does not record is unknown, not absent.
  const bool are_built = !baseline.is_prebuilt && !build.is_prebuilt;
  if (are_built) {
    compare("build options", [](const BuildFacts& facts) {
      return map_to_vector(facts.options,
                           [](const auto& option) { return option.first + "=" + option.second; });
    });
  }
  if (are_built || (!baseline.compile_flags.empty() && !build.compile_flags.empty()))
    compare("compile flags", &BuildFacts::compile_flags);
  if (are_built) compare("link flags", &BuildFacts::link_flags);
  compare("libraries", &BuildFacts::libraries);
  return contrasts;
}

Section builds_section(const Variants& variants) {
  Table table{{"Variant", "Compiler", "Code size", "Needs"}, {}};
  for (const VariantRecord& variant : variants) {
    const BuildFacts& facts = variant.facts;
    table.rows.push_back({variant.name, facts.compiler.empty() ? "not recorded" : facts.compiler,
                          format_quantity(static_cast<double>(facts.code_bytes), "B"),
                          describe_needs(facts.needs)});
  }
  return {"Builds", {table}};
}

// A list, since flags are too long for a table's cells.
Section contrast_section(const VariantRecord& baseline, const VariantRecord& variant,
                         const std::vector<Contrast>& contrasts) {
  constexpr size_t most = 20;
  List list;
  for (const auto& [aspect, before, after] : contrasts) {
    const std::string change = before.empty() ? "adds " + some_of(after, most)
                               : after.empty()
                                   ? "lacks " + some_of(before, most)
                                   : some_of(after, most) + " instead of " + some_of(before, most);
    list.items.push_back(aspect + ": " + change);
  }
  if (list.items.empty()) list.items = {"nothing in the compiler, options, flags or libraries"};
  return {fmt::format("How {} differs from {}", variant.name, baseline.name), {list}};
}

// In a run's report, only what the user compares on purpose is unfolded.
void add_builds(Output& output, const Variants& variants, bool is_asked_for) {
  const VariantRecord& baseline = variants.front();
  output.document.push_back(builds_section(variants));
  output.document.back().is_detail =
      !is_asked_for && std::ranges::none_of(variants, &VariantRecord::is_own);
  Json& differences = output.json["differences"] = Json::array();
  for (const VariantRecord& variant : variants) {
    output.json["builds"][variant.name] = variant.facts;
    if (&variant == &baseline || (!is_asked_for && variant.name == instrumented_variant)) continue;
    const std::vector<Contrast> contrasts = contrasts_of(baseline.facts, variant.facts);
    for (const auto& [aspect, before, after] : contrasts) {
      differences.push_back({{"baseline", baseline.name},
                             {"variant", variant.name},
                             {"aspect", aspect},
                             {"removed", before},
                             {"added", after}});
    }
    output.document.push_back(contrast_section(baseline, variant, contrasts));
    output.document.back().is_detail = !is_asked_for && !variant.is_own;
  }
}

Row row_of(const FunctionChange& function, const std::string& note) {
  const Seconds change = function.after - function.before;
  return {shortened(explain::brief_name(function.name), longest_function_name),
          format_time(function.before.count()), format_time(function.after.count()),
          (change > Seconds(0) ? "+" : "") + format_time(change.count()), note};
}

void add_functions(Output& output, const Difference& difference) {
  Json& list = output.json["functions"] = Json::array();
  if (difference.rounds == 0) return;
  Table table{{"Function", difference.variants.front().name, difference.variants.back().name,
               "Change", "Outcome"},
              {}};
  FunctionChange all{.name = "all"};
  for (const FunctionChange& function : difference.functions) {
    all.before += function.before;
    all.after += function.after;
    if (function.before + function.after == Seconds(0)) continue;
    const std::string outcome = !function.is_sure                  ? "inconclusive"
                                : function.after > function.before ? "slower"
                                                                   : "faster";
    if (table.rows.size() < functions_shown) table.rows.push_back(row_of(function, outcome));
    if (list.size() == functions_in_json) continue;
    list.push_back({{"name", function.name},
                    {"binary", function.binary},
                    {"before", function.before},
                    {"after", function.after},
                    {"outcome", outcome}});
  }
  table.rows.push_back(row_of(all, ""));
  const std::string method = fmt::format(
      "CPU time in one run of each configuration, sampled over {}. Inlining moves a function's "
      "time into its callers.",
      count_of(difference.rounds, "round"));
  output.document.push_back({"Functions", {table, Paragraph{method}}});
}

}  // namespace

std::string describe_needs(const Requirements& needs) {
  Texts parts;
  if (needs.level > 0) parts.push_back(explain::level_name(needs.level));
  if (needs.dispatched_level > 0)
    parts.back() += fmt::format(" (v{} at run time)", needs.dispatched_level);
  if (!needs.glibc.empty()) parts.push_back("glibc " + needs.glibc);
  if (!needs.libstdcxx.empty()) parts.push_back("GLIBCXX_" + needs.libstdcxx);
  return parts.empty() ? "unknown" : join(parts, ", ");
}

void add_differences(Output& output, const Run& run) {
  // Commands and imported results have no facts.
  const auto is_known = [](const VariantRecord& each) {
    return each.facts.code_bytes > 0 || !each.facts.compiler.empty();
  };
  if (std::ranges::any_of(run.variants, is_known)) add_builds(output, run.variants, false);
}

Output describe(const Difference& difference) {
  Output output{.settings = settings_of(difference.variants)};
  add_builds(output, difference.variants, true);
  add_functions(output, difference);
  add_findings(output, difference.findings);
  return output;
}

}  // namespace pgokit::report
