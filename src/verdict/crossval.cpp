#include "verdict/crossval.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "support/collections.hpp"
#include "support/text.hpp"
#include "verdict/processors.hpp"

namespace pgokit::verdict {
namespace {

constexpr double notable_loss = 1.05;

bool was_built(const Run& run, const std::string& variant) {
  return find_by(run.variants, &VariantRecord::name, variant) != nullptr;
}

std::optional<CrossvalCell> cell_of(const Analysis& analysis, const std::string& variant,
                                    const Results& results) {
  // Each cell stands by itself: intervals that held for a whole table would show nothing.
  const auto overall = overall_of(variant, results, analysis.run->min_effect, 1);
  if (!overall) return std::nullopt;
  return CrossvalCell{overall->speedup, overall->outcome};
}

// The speed-ups of some cells, each under its group's name.
class Spread {
 public:
  void add(const std::optional<CrossvalCell>& cell, const std::string& name) {
    if (!cell) return;
    log_sum_ += std::log(cell->speedup.value);
    slower_ += cell->outcome == stats::Outcome::slower ? 1 : 0;
    if (count_++ == 0 || cell->speedup.value < worst_) {
      worst_ = cell->speedup.value;
      worst_name_ = name;
    }
  }

  std::string sentence(const std::string& subject) const {
    if (count_ == 0) return {};
    return fmt::format(
        "{} ran at {:.2f}× release's speed on average, at worst {:.2f}× ({}), and was "
        "surely slower in {} of {}. ",
        subject, std::exp(log_sum_ / static_cast<double>(count_)), worst_, worst_name_, slower_,
        count_of(count_, "case"));
  }

 private:
  double log_sum_ = 0;
  double worst_ = 0;
  std::string worst_name_;
  size_t count_ = 0;
  size_t slower_ = 0;
};

void conclude(Crossval& result, double min_effect) {
  Spread trained;
  Spread left_out;
  Spread foreign;
  std::vector<std::string> slow_anyway;
  std::vector<std::string> undecided;
  for (size_t timed = 0; timed < result.groups.size(); ++timed) {
    const std::string& name = result.groups[timed].name;
    const auto& with = result.train_on_all[timed];
    trained.add(with, name);
    std::vector<std::optional<CrossvalCell>> untrained;
    for (size_t other = 0; other < result.train_on_one.size(); ++other) {
      if (other == timed) continue;
      foreign.add(result.train_on_one[other][timed], name + " after " + result.groups[other].name);
      untrained.push_back(result.train_on_one[other][timed]);
    }
    if (!result.leave_one_out.empty()) {
      left_out.add(result.leave_one_out[timed], name);
      untrained = {result.leave_one_out[timed]};
    }
    if (!with) continue;
    const auto loses = [&](const std::optional<CrossvalCell>& without) {
      return without->speedup.high < with->speedup.low &&
             without->speedup.value * (1 + min_effect) < with->speedup.value;
    };
    const auto may_lose = [&](const std::optional<CrossvalCell>& without) {
      return without->speedup.low * notable_loss < with->speedup.value;
    };
    if (std::ranges::all_of(untrained, loses)) {
      result.to_add.push_back(name);
    } else if (std::ranges::all_of(untrained, may_lose)) {
      undecided.push_back(name);
    }
    if (with->outcome == stats::Outcome::slower) slow_anyway.push_back(name);
  }

  result.expectation = left_out.sentence("What was left out of training") +
                       foreign.sentence("With the profile of just one other, it") +
                       trained.sentence("With everything trained on, it");
  result.expectation.pop_back();
  result.advice = result.to_add.empty()
                      ? "None was shown to need its own training."
                      : "Train on these, and on anything new that is unlike the rest, since no "
                        "other profile stands in for them: " +
                            join(result.to_add, ", ") + ".";
  if (!undecided.empty()) {
    result.advice +=
        " These may lose 5% or more without it, so keep them in training, or settle it with a "
        "larger --budget: " +
        join(undecided, ", ") + ".";
  }
  if (!slow_anyway.empty()) {
    result.advice += " Slower than release even when trained on, so try a higher `weight`: " +
                     join(slow_anyway, ", ") + ".";
  }
}

}  // namespace

std::string trained_only_on(size_t group) { return fmt::format("only-{}", group + 1); }

std::string trained_without(size_t group) { return fmt::format("without-{}", group + 1); }

Crossval cross_validate(const Run& run) {
  const Analysis analysis = analyse(run);
  const size_t count = run.groups.size();
  std::map<std::string, const ConfigurationResult*> by_name;
  for (const ConfigurationResult& each : analysis.configurations)
    by_name[each.measurement->configuration] = &each;
  const std::vector<Results> timed_in = map_to_vector(run.groups, [&](const Group& group) {
    return map_to_vector(group.timed, [&](const std::string& name) { return by_name.at(name); });
  });

  const auto row_of = [&](const auto& variant_for) {
    CrossvalRow row;
    for (size_t timed = 0; timed < count; ++timed) {
      row.push_back(cell_of(analysis, variant_for(timed), timed_in[timed]));
    }
    return row;
  };

  Crossval result;
  result.train_on_all = row_of([](size_t) { return trained_on_all; });
  if (was_built(run, trained_without(0))) result.leave_one_out = row_of(trained_without);
  for (size_t trained = 0; trained < count && was_built(run, trained_only_on(0)); ++trained) {
    result.train_on_one.push_back(row_of([&](size_t) { return trained_only_on(trained); }));
  }
  result.groups = run.groups;
  result.findings = processor_findings(analysis);
  conclude(result, run.min_effect);
  return result;
}

}  // namespace pgokit::verdict
