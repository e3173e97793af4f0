#include "verdict/decision.hpp"

#include <fmt/core.h>

#include <cmath>

#include "stats/average.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"
#include "verdict/costs.hpp"
#include "verdict/processors.hpp"

namespace pgokit::verdict {
namespace {

using stats::Outcome;

// To ship, no configuration may look this slow, or possibly be that slow.
constexpr double lowest_estimate = 0.98;
constexpr double lowest_bound = 0.95;

Judged harmful(std::string reason) { return {Verdict::hold, std::move(reason), true}; }

// The configurations that tell against a variant.
struct Objections {
  std::vector<std::string> slower;
  std::vector<std::string> slower_on_average;
  std::vector<std::string> doubtful;
  bool doubts_the_average = false;
};

Objections objections_to(const Analysis& analysis, const std::string& variant) {
  Objections objections;
  double log_of_mean_times = 0;
  for (const ConfigurationResult& result : analysis.configurations) {
    const Comparison* comparison = find_by(result.comparisons, &Comparison::variant, variant);
    if (comparison == nullptr) continue;
    const std::string& name = result.measurement->configuration;
    if (comparison->outcome == Outcome::slower) objections.slower.push_back(name);
    if (comparison->is_slower_on_average) objections.slower_on_average.push_back(name);
    if (comparison->speedup.value < lowest_estimate || comparison->speedup.low < lowest_bound ||
        stats::may_be_slower_on_average(comparison->average_saving))
      objections.doubtful.push_back(name);
    log_of_mean_times += result.measurement->weight * std::log1p(-comparison->average_saving.value);
  }
  objections.doubts_the_average = log_of_mean_times > 0;
  return objections;
}

Judged judge_what_was_timed(const Analysis& analysis, const Overall& chosen) {
  if (analysis.run->kind == RunKind::imported) {
    return {Verdict::inconclusive,
            "The samples are not paired, so the machine may have changed between them."};
  }
  const VariantRecord& record =
      *find_by(analysis.run->variants, &VariantRecord::name, chosen.variant);
  const auto& further = analysis.further_needs_of(record);
  if (!further.empty()) {
    return harmful(fmt::format("{} does not run everywhere that {} does: it needs {}.",
                               chosen.variant, analysis.baseline(), join(further, ", and ")));
  }
  if (chosen.outcome != Outcome::slower && analysis.run->scope == Scope::placeholder)
    return {Verdict::inconclusive, "The workload does no real work yet."};
  const auto [slower, slower_on_average, doubtful, doubts_the_average] =
      objections_to(analysis, chosen.variant);

  const auto is = [&](const char* relation) {
    return fmt::format("{} is {} {}", chosen.variant, relation, analysis.baseline());
  };
  const bool several = analysis.configurations.size() > 1;
  if (!slower.empty() && several)
    return harmful(is("slower than") + " on " + some_of(slower) + ".");
  if (const auto cpu = slower_processor(analysis, chosen.variant);
      cpu && analysis.processors.size() > 1)
    return harmful(is("slower than") + " on " + *cpu + ".");
  if (chosen.outcome == Outcome::slower) return harmful(is("slower than") + ".");
  if (!slower_on_average.empty()) {
    return harmful(is("slower on average than") +
                   (several ? " on " + some_of(slower_on_average) : "") +
                   ", because some of its runs take far longer.");
  }
  if (const auto excess = excess_in(*analysis.run, record))
    return harmful(fmt::format("Beside {}, {} {}.", analysis.baseline(), chosen.variant, *excess));
  switch (chosen.outcome) {
    case Outcome::equivalent:
      return {Verdict::hold, fmt::format("No gain: {}, to within {:g}%.", is("as fast as"),
                                         100 * analysis.run->min_effect)};
    case Outcome::inconclusive:
      return {Verdict::inconclusive,
              fmt::format("Any difference is too close to the noise, or to the minimum effect of "
                          "{:g}%, to call. A larger --budget may settle it.",
                          100 * analysis.run->min_effect)};
    default:
      break;
  }
  if (doubts_the_average) {
    return {Verdict::inconclusive,
            is("usually faster than") +
                ", but a few long runs made it slower on average. A larger --budget may show "
                "whether they are its own doing."};
  }
  if (!doubtful.empty()) {
    return {Verdict::inconclusive, is("faster than") + " on the whole, but may be slower on " +
                                       some_of(doubtful) + ". A larger --budget may settle it."};
  }
  const Run& run = *analysis.run;
  const bool may_flatter =
      !run.profile.empty() && std::ranges::none_of(run.measurements, &Measurement::held_out);
  return {Verdict::ship, is("faster than") +
                             (several ? ", and no configuration was found slower" : "") +
                             (may_flatter ? ", but only on inputs that it was trained on." : ".")};
}

// Empty if some result of every configuration was compared.
std::string caveat_on_outputs(const Run& run) {
  std::vector<std::string> unchecked;
  for (const Measurement& measurement : run.measurements) {
    if (measurement.nothing_compared) unchecked.push_back(measurement.configuration);
  }
  if (unchecked.empty()) return {};
  return fmt::format(
      " No output could be compared{}, so a wrong result would not have been seen.",
      unchecked.size() == run.measurements.size() ? "" : " on " + some_of(unchecked));
}

// The run's own choice; or else, of ours before the user's own, the fastest that can ship.
const Overall* choose(const Analysis& analysis) {
  const Run& run = *analysis.run;
  if (const Overall* named = find_by(analysis.overall, &Overall::variant, run.chosen)) return named;
  const auto merit = [&](const Overall& overall) {
    return std::tuple(!find_by(run.variants, &VariantRecord::name, overall.variant)->is_own,
                      judge(analysis, overall).verdict == Verdict::ship, overall.speedup.value);
  };
  const Overall* best = nullptr;
  for (const Overall& overall : analysis.overall) {
    if (!find_by(run.variants, &VariantRecord::name, overall.variant)->contender) continue;
    if (best == nullptr || merit(overall) > merit(*best)) best = &overall;
  }
  return best;
}

}  // namespace

Judged judge(const Analysis& analysis, const Overall& variant) {
  Judged judged = judge_what_was_timed(analysis, variant);
  if (analysis.run->scope != Scope::partial || judged.is_harmful ||
      judged.verdict == Verdict::inconclusive)
    return judged;
  return {
      Verdict::inconclusive,
      judged.reason + " But this covers only a part of the project's work, so decides nothing."};
}

void decide(Analysis& analysis) {
  const Overall* best = choose(analysis);
  analysis.chosen = analysis.baseline();
  if (best == nullptr) {
    analysis.reason = "There is nothing to compare " + analysis.baseline() + " with.";
    return;
  }
  analysis.best = best->variant;
  Judged judged = judge(analysis, *best);
  judged.reason += caveat_on_outputs(*analysis.run);
  analysis.verdict = judged.verdict;
  analysis.reason = judged.reason;
  if (analysis.run->chosen != analysis.baseline()) {
    analysis.chosen = best->variant;
    return;
  }
  // The search was not sure of its best candidate, so one good result is not enough to ship it.
  if (judged.verdict == Verdict::ship) {
    analysis.verdict = Verdict::inconclusive;
    analysis.reason = best->variant +
                      " is faster here, but was not surely so on the training inputs. `pgo bench` "
                      "times it again.";
  } else if (judged.verdict == Verdict::hold) {
    analysis.reason = "Release is best. " + judged.reason;
  } else {
    analysis.reason = "The best candidate is " + best->variant + ". " + judged.reason;
  }
}

}  // namespace pgokit::verdict
