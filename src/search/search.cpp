#include "search/search.hpp"

#include <map>
#include <span>

#include "support/text.hpp"

namespace pgokit::search {
namespace {

// The shares of the budget after which no more tunings, and no more of anything, are built.
constexpr double time_for_tunings = 0.45;
constexpr double time_for_late_steps = 0.85;
constexpr double promising_gain = 1.003;
constexpr size_t tunings_in_a_heat = 6;
constexpr size_t most_tunings_combined = 4;
constexpr size_t most_remedies_confirmed = 5;
constexpr double small_gain = 1.03;
constexpr double weight_of_a_loser = 4;

class Search {
 public:
  Search(Lab& lab, const std::vector<std::string>& steps) : lab_(lab), steps_(steps) {}

  SearchResult run() {
    choose_foundation();
    tune();
    if (may_add(step::context)) add_context();
    if (may_add(step::bolt)) challenge({leader_.with(step::bolt)});
    result_.winner = meet_release();
    if (!untried_.empty()) {
      result_.findings.push_back(
          {FindingCode::search_cut_short, "The search had no time for: " + join(untried_, ", ") +
                                   ". A larger --search-budget tries them."});
    }
    return std::move(result_);
  }

 private:
  bool in_time(const std::string& name, double limit) {
    if (lab_.spent() >= limit) untried_.push_back(name);
    return lab_.spent() < limit;
  }

  bool may_add(const char* late) {
    return has(steps_, late) && leader_.has(step::profile) && in_time(late, time_for_late_steps);
  }

  // `first`, then those of `others` that can be built.
  std::vector<Candidate> field_of(const Candidate& first, const std::vector<Candidate>& others) {
    std::vector<Candidate> wanted;
    for (const Candidate& candidate : others) {
      if (candidate != first && !has(wanted, candidate)) wanted.push_back(candidate);
    }
    std::vector<Candidate> field = {first};
    append(field, lab_.build(wanted));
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

  std::vector<std::string> tunings() const {
    Candidate all = Candidate{steps_}.without(
        {step::lto, step::full_lto, step::context, step::bolt, step::relayout});
    return leader_.has(step::profile) ? all.steps : all.without({step::sum}).steps;
  }

  // Races each tuning on the leader, and gives the promising ones, the best first.
  std::vector<std::string> run_heats() {
    const std::vector<std::string> names = tunings();
    std::multimap<double, std::string, std::greater<>> promising;
    for (size_t first = 0; first < names.size(); first += tunings_in_a_heat) {
      std::vector<Candidate> entered;
      for (size_t at = first; at < std::min(names.size(), first + tunings_in_a_heat); ++at) {
        if (in_time(names[at], time_for_tunings)) entered.push_back(leader_.with(names[at]));
      }
      const auto field = field_of(leader_, entered);
      if (field.size() == 1) continue;
      const Race heat = logged(lab_.race(field, {}), field);
      for (const Candidate& tuned : std::span(field).subspan(1)) {
        tuned_.push_back(tuned);
        const double gain = heat.speedup(tuned, leader_).value;
        if (gain >= promising_gain) promising.emplace(gain, tuned.steps.back());
      }
    }
    return map_to_vector(promising, [](const auto& entry) { return entry.second; });
  }

  // The best alone races again, since the best of many was partly lucky.
  void tune() {
    std::vector<Candidate> combined;
    for (const std::string& name : run_heats()) {
      if (combined.size() == most_tunings_combined ||
          (!combined.empty() && lab_.spent() >= time_for_late_steps))
        break;
      combined.push_back((combined.empty() ? leader_ : combined.back()).with(name));
    }
    challenge(combined);
  }

  // ThinLTO renames the static functions that it shares between files, and those lose their second
  // profile. So full LTO can pass it here, though it had not before.
  void add_context() {
    std::vector<Candidate> challengers = {leader_.with(step::context)};
    if (leader_.has(step::lto) && has(steps_, step::full_lto)) {
      Candidate whole = challengers.front();
      std::ranges::replace(whole.steps, std::string(step::lto), std::string(step::full_lto));
      challengers.push_back(whole);
    }
    challenge(challengers);
    append(tuned_, challengers);
  }

  Candidate meet_release() {
    const Race race = logged(lab_.race_on_all({release_, leader_}), {release_, leader_});
    all_configurations_ = race.measurements.size();
    const std::vector<std::string> losses = race.losses(leader_);
    if (!losses.empty()) {
      if (const auto mended = repair(losses)) return *mended;
      result_.findings.push_back({FindingCode::not_repaired, "On training inputs, " + leader_.name() +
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
    const Race on_losers = lab_.race_on(field, losses);
    drop_losers(on_losers);
    if (field.size() == 1) return std::nullopt;
    // Those with the most to spare are the likeliest to hold on other inputs. The simple ones stay,
    // as a last resort.
    std::vector<Candidate> spare = field;
    std::erase_if(spare, [&](const Candidate& each) {
      return each == release_ || has(earlier_leaders_, each);
    });
    std::ranges::sort(spare, std::greater(),
                      [&](const Candidate& each) { return on_losers.worst(each); });
    for (size_t at = most_remedies_confirmed; at < spare.size(); ++at) std::erase(field, spare[at]);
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
    result_.findings.push_back({FindingCode::repaired, leader_.name() + " was slower than release on " +
                                                some_of(losses) + ", so " + best.name() +
                                                " takes its place."});
    return best;
  }

  // A small win can be the luck of where the code landed, which the next commit would undo.
  bool survives_relayout(const Candidate& candidate) {
    const std::vector<Candidate> moved = {release_.with(step::relayout),
                                          candidate.with(step::relayout)};
    if (lab_.build(moved) != moved) {
      result_.findings.push_back(
          {FindingCode::layout_unchecked, "The small gain of " + candidate.name() +
                                   " could not be checked with another code layout."});
      return true;
    }
    if (logged(lab_.race(moved, {}), moved).beats(moved.back(), moved.front())) return true;
    result_.findings.push_back({FindingCode::layout_luck, "The small gain of " + candidate.name() +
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
