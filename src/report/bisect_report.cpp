#include "report/bisect_report.hpp"

#include <fmt/core.h>

#include "report/quantities.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit {

PGOKIT_JSON(Slowdown, value, low, high)
NLOHMANN_JSON_SERIALIZE_ENUM(BisectOutcome, {{BisectOutcome::found, "found"},
                                             {BisectOutcome::unconfirmed, "unconfirmed"},
                                             {BisectOutcome::no_difference, "no-difference"},
                                             {BisectOutcome::faster, "faster"},
                                             {BisectOutcome::inconclusive, "inconclusive"}})

namespace report {
namespace {

// Noise, or a change that helps, can put the estimate above the whole.
double share_of(const Bisection& bisection) { return std::clamp(bisection.share, 0.0, 1.0); }

std::string headline_of(const Bisection& bisection) {
  const std::string& good = bisection.good;
  const std::string& bad = bisection.bad;
  switch (bisection.outcome) {
    case BisectOutcome::found:
      return fmt::format("{:.0f}% of the slowdown from {} to {} comes from:",
                         100 * share_of(bisection), good, bad);
    case BisectOutcome::unconfirmed:
      return fmt::format(
          "{} is slower than {}, but no cause held up when measured again. A larger --budget may "
          "settle it. The search had ended at:",
          bad, good);
    case BisectOutcome::faster:
      return fmt::format("There is no slowdown: {} is faster than {}. To find why, swap them.", bad,
                         good);
    case BisectOutcome::inconclusive:
      return fmt::format(
          "No real difference was found: any between {} and {} is too close to the noise to call. "
          "A larger --budget may settle it.",
          good, bad);
    case BisectOutcome::no_difference:
      break;
  }
  return bisection.candidates.empty()
             ? fmt::format("There is no difference: {} and {} are built alike.", good, bad)
             : fmt::format("There is no real difference: {} is as fast as {}.", bad, good);
}

Section evidence_of(const Bisection& bisection) {
  Table table{{"Change", "Time taken, after over before"}, {}};
  const auto add = [&](const std::string& label, const std::optional<Slowdown>& time) {
    if (time) table.rows.push_back({label, format_interval({time->value, time->low, time->high})});
  };
  add(bisection.good + " to " + bisection.bad, bisection.whole);
  add("only the above", bisection.of_culprits);
  add("all but the above", bisection.without_culprits);
  const std::string searched =
      count_of(bisection.candidates.size(), "setting") +
      (bisection.commits > 0 ? " and " + count_of(bisection.commits, "commit") : "");
  return {"",
          {table, Paragraph{fmt::format("Timed on {}. Searched {}, with {} beyond the two ends.",
                                        some_of(bisection.configurations), searched,
                                        count_of(bisection.builds, "build"))}}};
}

}  // namespace

Output describe(const Bisection& bisection) {
  const auto names = map_to_vector(bisection.culprits, &Culprit::name);
  const bool is_found = bisection.outcome == BisectOutcome::found;
  Output output{{{"", {Paragraph{headline_of(bisection)}}}},
                {{"outcome", bisection.outcome},
                 {"culprits", is_found ? Json(names) : Json::array()},
                 {"suspects", is_found ? Json::array() : Json(names)},
                 {"share", is_found ? share_of(bisection) : 0},
                 {"slowdown", bisection.whole},
                 {"slowdown_of_culprits", bisection.of_culprits},
                 {"slowdown_without_culprits", bisection.without_culprits},
                 {"candidates", bisection.candidates},
                 {"commits", bisection.commits},
                 {"configurations", bisection.configurations},
                 {"builds", bisection.builds}},
                bisection.candidates};
  if (!names.empty()) {
    output.document.back().blocks.emplace_back(
        List{map_to_vector(bisection.culprits, [](const Culprit& culprit) {
          return culprit.name + (culprit.detail.empty() ? "" : " " + culprit.detail);
        })});
  }
  if (bisection.whole) output.document.push_back(evidence_of(bisection));
  add_findings(output, bisection.findings);
  return output;
}

}  // namespace report
}  // namespace pgokit
