#include "explain/bisector.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "stats/outcome.hpp"
#include "support/collections.hpp"

namespace pgokit::explain {
namespace {

constexpr int most_effort = 3;

Selection range(size_t first, size_t end) {
  Selection selection(end - first);
  std::iota(selection.begin(), selection.end(), first);
  return selection;
}

Selection joined(const Selection& first, const Selection& second) {
  Selection both;
  std::ranges::set_union(first, second, std::back_inserter(both));
  return both;
}

Selection without(Selection selection, const Selection& removed) {
  std::erase_if(selection, [&](size_t change) { return has(removed, change); });
  return selection;
}

stats::Outcome outcome_of(const Slowdown& slowdown, double min_effect) {
  return stats::classify({1 / slowdown.value, 1 / slowdown.high, 1 / slowdown.low}, min_effect);
}

// A slowdown sets the bar for other builds, or a share, so its size must be known too.
bool is_clear(const Slowdown& slowdown, double min_effect) {
  const stats::Outcome outcome = outcome_of(slowdown, min_effect);
  if (outcome != stats::Outcome::slower) return outcome != stats::Outcome::inconclusive;
  return std::log(slowdown.low) >= 0.75 * std::log(slowdown.value);
}

std::optional<Slowdown> measure_until_clear(Experiments& experiments, const Selection& before,
                                            const Selection& after, double min_effect) {
  for (int effort = 1;; ++effort) {
    const auto slowdown = experiments.measure(before, after, effort);
    if (!slowdown || effort == most_effort || is_clear(*slowdown, min_effect)) return slowdown;
  }
}

// If the whole was overestimated, its true cause would miss the bar, and harmless changes would be
// added to make up for it. So the less sure the whole is, the nearer the bar is to half of it.
double bar_for(const Slowdown& whole, double share_sought) {
  return std::max(std::sqrt(whole.value), std::pow(whole.value * whole.low, share_sought / 2));
}

enum class Speed { fast, slow, broken };

// One attempt at an answer. It judges each selection once.
class Search {
 public:
  // A build is slow if its slowdown is at least `bar`.
  Search(Experiments& experiments, size_t count, double bar, int effort)
      : experiments_(experiments), bar_(bar), effort_(effort) {
    speeds_ = {{{}, Speed::fast}, {range(0, count), Speed::slow}};
  }

  // The last changes of the shortest prefix below `end` that is slow together with `kept`. There
  // are several if the builds between them fail.
  Selection turning_point(const Selection& kept, size_t end) {
    std::set<size_t> marks = {0, end};  // the longest fast prefix, broken ones, the shortest slow
    while (const auto middle = middle_of_widest_gap(marks)) {
      const Speed speed = speed_of(joined(kept, range(0, *middle)));
      const auto mark = marks.insert(*middle).first;
      if (speed == Speed::fast) marks.erase(marks.begin(), mark);
      if (speed == Speed::slow) marks.erase(std::next(mark), marks.end());
    }
    return range(*marks.begin(), *marks.rbegin());
  }

  Selection smallest_slow_set(size_t count) {
    Selection found;
    for (size_t end = count; end > 0 && speed_of(found) != Speed::slow; end = found.front())
      found = joined(found, turning_point(found, end));
    while (const auto smaller = slow_part_of(found)) found = *smaller;
    return found;
  }

  bool is_blurred(const Selection& found) {
    return std::ranges::any_of(
        found, [&](size_t change) { return speed_of(without(found, {change})) == Speed::broken; });
  }

 private:
  static std::optional<size_t> middle_of_widest_gap(const std::set<size_t>& marks) {
    std::optional<size_t> middle;
    size_t widest = 1;
    size_t previous = *marks.begin();
    for (const size_t mark : marks) {
      if (mark - previous > widest) {
        widest = mark - previous;
        middle = previous + widest / 2;
      }
      previous = mark;
    }
    return middle;
  }

  // Without one of its changes, or without two that only build together.
  std::optional<Selection> slow_part_of(const Selection& found) {
    Selection entangled;
    for (const size_t change : found) {
      const Speed speed = speed_of(without(found, {change}));
      if (speed == Speed::slow) return without(found, {change});
      if (speed == Speed::broken) entangled.push_back(change);
    }
    for (const size_t first : entangled) {
      for (const size_t second : entangled) {
        Selection part = without(found, {first, second});
        if (first < second && speed_of(part) == Speed::slow) return part;
      }
    }
    return std::nullopt;
  }

  Speed speed_of(const Selection& selection) {
    if (!speeds_.contains(selection)) speeds_[selection] = judge(selection);
    return speeds_[selection];
  }

  Speed judge(const Selection& selection) {
    for (int effort = effort_;; ++effort) {
      const auto slowdown = experiments_.measure({}, selection, effort);
      if (!slowdown) return Speed::broken;
      if (slowdown->low > bar_ || slowdown->high < bar_ || effort >= most_effort)
        return slowdown->value >= bar_ ? Speed::slow : Speed::fast;
    }
  }

  Experiments& experiments_;
  double bar_;
  int effort_;
  std::map<Selection, Speed> speeds_;
};

// `narrow` sets the culprits, and gives the builds without and with them. A search that noise led
// astray fails its confirmation, and gets a second try with longer measurements.
template <typename Narrow>
Blame find_blame(Experiments& experiments, size_t count, double min_effect, double share_sought,
                 const Narrow& narrow) {
  Blame blame;
  if (count == 0) return blame;
  for (const int effort : {0, most_effort - 1}) {
    blame = {.whole = measure_until_clear(experiments, {}, range(0, count), min_effect)};
    const stats::Outcome outcome =
        blame.whole ? outcome_of(*blame.whole, min_effect) : stats::Outcome::inconclusive;
    if (outcome != stats::Outcome::slower) {
      blame.outcome = outcome == stats::Outcome::faster       ? BisectOutcome::faster
                      : outcome == stats::Outcome::equivalent ? BisectOutcome::no_difference
                                                              : BisectOutcome::inconclusive;
      return blame;
    }
    Search search(experiments, count, bar_for(*blame.whole, share_sought), effort);
    const auto [before, after] = narrow(search, blame);
    blame.outcome = BisectOutcome::unconfirmed;
    blame.of_culprits = measure_until_clear(experiments, before, after, min_effect);
    if (!blame.of_culprits) continue;
    // A commit may be one of several steps down. Settings were chosen to account for most.
    if (outcome_of(*blame.of_culprits, min_effect) == stats::Outcome::slower &&
        blame.share() >= share_sought / 2) {
      blame.outcome = BisectOutcome::found;
      break;
    }
  }
  return blame;
}

}  // namespace

double Blame::share() const {
  return of_culprits ? std::log(of_culprits->value) / std::log(whole->value) : 0;
}

Blame blame_settings(Experiments& experiments, size_t count, double min_effect) {
  // Above a half, so that of two equal causes both are found.
  constexpr double share_sought = 0.75;
  Blame result =
      find_blame(experiments, count, min_effect, share_sought, [&](Search& search, Blame& blame) {
        blame.culprits = search.smallest_slow_set(count);
        blame.is_blurred = search.is_blurred(blame.culprits);
        return std::pair(Selection(), blame.culprits);
      });
  // Shows a second cause that hides behind the first.
  const Selection others = without(range(0, count), result.culprits);
  if (result.outcome == BisectOutcome::found && !others.empty())
    result.without_culprits = experiments.measure({}, others, 1);
  return result;
}

Blame blame_commit(Experiments& experiments, size_t count, double min_effect) {
  // A commit that made most of the slowdown is sure to cross the half-way mark.
  constexpr double share_sought = 0.5;
  return find_blame(
      experiments, count, min_effect, share_sought, [&](Search& search, Blame& blame) {
        blame.culprits = search.turning_point({}, count);
        blame.is_blurred = blame.culprits.size() > 1;
        return std::pair(range(0, blame.culprits.front()), range(0, blame.culprits.back() + 1));
      });
}

}  // namespace pgokit::explain
