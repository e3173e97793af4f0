#include "search/search.hpp"

#include "support/text.hpp"

namespace pgokit::search {
namespace {

// The shares of the budget after which no more tunings, and no more of anything, are built.
constexpr double time_for_tunings = 0.45;
constexpr double time_for_late_steps = 0.85;
constexpr double promising_gain = 1.003;
constexpr size_t most_tunings_combined = 4;
constexpr double small_gain = 1.03;
constexpr double weight_of_a_loser = 4;

class Search {
 public:
  Search(Lab& lab, const std::vector<std::string>& steps) : lab_(lab), steps_(steps) {}

  SearchResult run() {
    choose_foundation();
    tune();
    for (const char* late : {step::context, step::bolt}) {
      if (has(steps_, late) && leader_.has(step::profile) && in_time({late}, time_for_late_steps))
        challenge({leader_.with(late)});
    }
    result_.winner = meet_release();
    if (!untried_.empty()) {
      result_.findings.push_back(
          {"search-cut-short", "The search had no time for: " + join(untried_, ", ") +
                                   ". A larger --search-budget tries them."});
    }
    return std::move(result_);
  }

 private:
  bool in_time(const std::string& name, double limit) {
    if (lab_.spent() >= limit) untried_.push_back(name);
    return lab_.spent() < limit;
  }

  // `first`, then those of `others` that can be built.
  std::vector<Candidate> field_of(const Candidate& first, const std::vector<Candidate>& others) {
    std::vector<Candidate> field = {first};
    for (const Candidate& candidate : others) {
      if (!has(field, candidate) && lab_.build(candidate)) field.push_back(candidate);
    }
    return field;
  }

  Race logged(Race race, const std::vector<Candidate>& field) {
    for (size_t index = 1; index < field.size(); ++index) {
      result_.attempts.push_back({field[index].name(), field.front().name(),
                                  race.speedup(field[index], field.front()).value});
    }
    return race;
  }

  // Simplest first, so that each must beat those before it.
  static Candidate best_of(const Race& race, const std::vector<Candidate>& field) {
    Candidate best = field.front();
    for (const Candidate& candidate : field) {
      if (race.beats(candidate, best)) best = candidate;
    }
    return best;
  }

  void lead_with(const Candidate& candidate) {
    if (candidate != leader_) earlier_leaders_.push_back(std::exchange(leader_, candidate));
  }

  void challenge(const std::vector<Candidate>& challengers) {
    const auto field = field_of(leader_, challengers);
    if (field.size() > 1) lead_with(best_of(logged(lab_.race(field, {}), field), field));
  }

  void choose_foundation() {
    std::vector<Candidate> basics = {leader_};
    if (has(steps_, step::lto)) append(basics, {release_.with(step::lto), leader_.with(step::lto)});
    if (has(steps_, step::full_lto) && in_time(step::full_lto, time_for_tunings))
      basics.push_back(leader_.with(step::full_lto));
    const auto field = field_of(release_, basics);
    const Race race = logged(lab_.race(field, {}), field);
    // Even where release leads, the best of the rest may pass it once it is tuned.
    if (field.size() > 1) leader_ = best_of(race, {field.begin() + 1, field.end()});
    earlier_leaders_.assign(field.begin() + 1, field.end());
  }

  void tune() {
    std::vector<Candidate> field = {leader_};
    for (const std::string& name :
         Candidate{steps_}
             .without({step::lto, step::full_lto, step::context, step::bolt, step::relayout})
             .steps) {
      if (in_time(name, time_for_tunings) && lab_.build(leader_.with(name)))
        field.push_back(leader_.with(name));
    }
    if (field.size() == 1) return;
    tuned_.assign(field.begin() + 1, field.end());
    const Race heat = logged(lab_.race(field, {}), field);
    const auto gain = [&](const Candidate& candidate) {
      return heat.speedup(candidate, leader_).value;
    };
    std::erase_if(field,
                  [&](const Candidate& candidate) { return gain(candidate) < promising_gain; });
    std::ranges::sort(field, std::greater(), gain);
    field.resize(std::min(field.size(), most_tunings_combined));

    // The best alone races again, since the best of many was partly lucky.
    std::vector<Candidate> combined;
    for (const Candidate& tuned : field) {
      if (!combined.empty() && lab_.spent() >= time_for_late_steps) break;
      combined.push_back((combined.empty() ? leader_ : combined.back()).with(tuned.steps.back()));
    }
    challenge(combined);
  }

  Candidate meet_release() {
    const Race race = logged(lab_.race_on_all({release_, leader_}), {release_, leader_});
    all_configurations_ = race.measurements.size();
    const std::vector<std::string> losses = race.losses(leader_);
    if (!losses.empty()) {
      if (const auto mended = repair(losses)) return *mended;
      result_.findings.push_back({"not-repaired", "On training inputs, " + leader_.name() +
                                                      " was slower than release on " +
                                                      some_of(losses) + ", and no repair helped."});
    }
    if (!race.beats(leader_, release_)) return release_;
    return race.speedup(leader_, release_).value >= small_gain || survives_relayout(leader_)
               ? leader_
               : release_;
  }

  // A variation of the leader, or an earlier leader, that wins and loses nowhere.
  std::optional<Candidate> repair(const std::vector<std::string>& losses) {
    std::vector<Candidate> remedies = earlier_leaders_;
    if (leader_.has(step::profile)) {
      Candidate& reweighed = remedies.emplace_back(leader_);
      for (const std::string& name : losses) reweighed.weights[name] = weight_of_a_loser;
      remedies.emplace_back(leader_).withheld = losses;
      remedies.push_back(leader_.without({step::profile, step::context, step::bolt}));
    }
    // A tuning that did nothing for the mean may still suit the losers.
    append(remedies, tuned_);
    std::erase(remedies, leader_);
    auto field = field_of(release_, remedies);
    const auto drop_losers = [&](const Race& race) {
      std::erase_if(field,
                    [&](const Candidate& candidate) { return !race.losses(candidate).empty(); });
    };
    drop_losers(lab_.race_on(field, losses));
    if (field.size() == 1) return std::nullopt;
    const Race race = logged(lab_.race(field, losses), field);
    drop_losers(race);
    Candidate best = best_of(race, field);
    if (best == release_ ||
        (race.speedup(best, release_).value < small_gain && !survives_relayout(best)))
      return std::nullopt;
    // A remedy for some configurations can hurt others that were not in the sample.
    if (race.measurements.size() < all_configurations_ &&
        !lab_.race_on_all({release_, best}).losses(best).empty())
      return std::nullopt;
    result_.findings.push_back({"repaired", leader_.name() + " was slower than release on " +
                                                some_of(losses) + ", so " + best.name() +
                                                " takes its place."});
    return best;
  }

  // A small win can be the luck of where the code landed, which the next commit would undo.
  bool survives_relayout(const Candidate& candidate) {
    const std::vector<Candidate> moved = {release_.with(step::relayout),
                                          candidate.with(step::relayout)};
    if (!lab_.build(moved.front()) || !lab_.build(moved.back())) {
      result_.findings.push_back(
          {"layout-unchecked", "The small gain of " + candidate.name() +
                                   " could not be checked with another code layout."});
      return true;
    }
    if (logged(lab_.race(moved, {}), moved).beats(moved.back(), moved.front())) return true;
    result_.findings.push_back({"layout-luck", "The small gain of " + candidate.name() +
                                                   " did not survive a change of code layout."});
    return false;
  }

  Lab& lab_;
  const std::vector<std::string>& steps_;
  const Candidate release_;
  Candidate leader_ = release_.with(step::profile);
  std::vector<Candidate> earlier_leaders_;
  std::vector<Candidate> tuned_;
  std::vector<std::string> untried_;
  size_t all_configurations_ = 0;
  SearchResult result_;
};

}  // namespace

SearchResult find_fastest(Lab& lab, const std::vector<std::string>& steps) {
  return Search(lab, steps).run();
}

}  // namespace pgokit::search
