#include "search/search.hpp"

#include <functional>
#include <map>
#include <span>

#include "recipe/names.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::search {
namespace {

// The shares of the budget after which no more tunings, and no more of anything, are built.
constexpr double time_for_tunings = 0.45;
constexpr double time_for_late_steps = 0.85;
constexpr double promising_gain = 1.003;
constexpr size_t tunings_in_a_race = 6;
constexpr size_t most_tunings_combined = 4;
constexpr size_t most_remedies_confirmed = 5;
constexpr double small_gain = 1.03;
constexpr double weight_of_a_loser = 4;

// A small change that the search may make to the leader.
struct Change {
  std::string name;
  std::function<Recipe(const Recipe&)> apply;
};

// Ends a stage whose leader crashed or gave other output.
struct LeaderFailed : std::exception {};

Recipe with_spec(Recipe recipe, const std::function<void(ProfileSpec&)>& change) {
  if (recipe.profile) change(*recipe.profile);
  return recipe;
}

class Search {
 public:
  Search(Evaluator& evaluator, const Space& space) : evaluator_(evaluator), space_(space) {}

  SearchResult run() {
    choose_foundation();
    for (const auto stage :
         {&Search::tune, &Search::add_second_round, &Search::add_bolt, &Search::meet_release})
      run_until_a_leader_lasts(stage);
    if (!untried_.empty()) {
      result_.findings.push_back(
          {FindingCode::search_cut_short, "The search had no time for: " + join(untried_, ", ") +
                                              ". A larger --search-budget tries them."});
    }
    result_.best = leader_;
    return std::move(result_);
  }

 private:
  // Only the stage in which a leader fails is done again, with the leader before it.
  void run_until_a_leader_lasts(void (Search::*stage)()) {
    while (leader_ != release_) {
      try {
        (this->*stage)();
        return;
      } catch (const LeaderFailed&) {
        leader_ = earlier_leaders_.empty() ? release_ : earlier_leaders_.back();
      }
    }
  }

  bool in_time(const std::string& name, double limit) {
    if (evaluator_.spent() < limit) return true;
    if (!has(untried_, name)) untried_.push_back(name);
    return false;
  }

  // `first`, then those of `others` that can be built.
  std::vector<Recipe> field_of(const Recipe& first, const std::vector<Recipe>& others) {
    std::vector<Recipe> wanted;
    for (const Recipe& candidate : others) {
      if (candidate != first && !has(wanted, candidate)) wanted.push_back(candidate);
    }
    std::vector<Recipe> field = {first};
    append(field, evaluator_.build(wanted));
    return field;
  }

  Race race_of(const std::vector<Recipe>& field, const Course& course = {}) {
    if (field.size() < 2) return {field};
    Race race = evaluator_.race(field, course);
    for (const Recipe& candidate : field) {
      if (has(race.field, candidate)) continue;
      std::erase(earlier_leaders_, candidate);
      std::erase(tuned_, candidate);
    }
    if (leader_ != release_ && has(field, leader_) && !has(race.field, leader_))
      throw LeaderFailed();
    if (race.measurements.empty() || course.base == Course::Base::none) return race;
    for (const Recipe& candidate : std::span(race.field).subspan(1)) {
      result_.races.push_back({name_of(candidate), name_of(field.front()),
                               race.speedup(candidate, field.front()).value});
    }
    return race;
  }

  // Simplest first, so that each must beat those before it.
  static Recipe best_of(const Race& race, std::span<const Recipe> field) {
    Recipe best = field.front();
    for (const Recipe& candidate : field.subspan(1)) {
      if (race.beats(candidate, best)) best = candidate;
    }
    return best;
  }

  void challenge(const std::vector<Recipe>& challengers) {
    const Race race = race_of(field_of(leader_, challengers));
    const Recipe best = best_of(race, race.field);
    if (best == leader_) return;
    std::erase(earlier_leaders_, leader_);
    earlier_leaders_.push_back(std::exchange(leader_, best));
  }

  void choose_foundation() {
    const Recipe pgo = release_.with_profile();
    std::vector<Recipe> basics = {pgo};
    if (space_.thin_lto) append(basics, {release_.with_lto(Lto::thin), pgo.with_lto(Lto::thin)});
    if (space_.full_lto && in_time("full-lto", time_for_tunings))
      basics.push_back(pgo.with_lto(Lto::full));
    const Race race = race_of(field_of(release_, basics));
    earlier_leaders_.assign(race.field.begin() + 1, race.field.end());
    // Even where release leads, the best of the rest may pass it once it is tuned.
    if (!earlier_leaders_.empty()) leader_ = best_of(race, earlier_leaders_);
  }

  std::vector<Change> changes() const {
    auto all = map_to_vector(space_.tunings, [](const std::string& name) {
      return Change{name, [name](const Recipe& recipe) { return recipe.with_tuning(name); }};
    });
    if (space_.summed_profile && leader_.profile) {
      const auto sum = [](const Recipe& recipe) {
        return with_spec(recipe, [](ProfileSpec& spec) { spec.is_summed = true; });
      };
      all.insert(all.begin() + std::min<ptrdiff_t>(std::ssize(all), 5), {"sum", sum});
    }
    return all;
  }

  // Races each change on the leader, and gives the promising ones, the best first.
  std::vector<Change> promising_changes() {
    const std::vector<Change> all = changes();
    std::multimap<double, Change, std::greater<>> promising;
    for (size_t first = 0; first < all.size(); first += tunings_in_a_race) {
      const auto group =
          std::span(all).subspan(first, std::min(tunings_in_a_race, all.size() - first));
      std::vector<Recipe> entered;
      for (const Change& change : group) {
        if (in_time(change.name, time_for_tunings)) entered.push_back(change.apply(leader_));
      }
      const Race race = race_of(field_of(leader_, entered));
      for (const Change& change : group) {
        const Recipe tuned = change.apply(leader_);
        if (tuned == leader_ || !has(race.field, tuned)) continue;
        tuned_.push_back(tuned);
        const double gain = race.speedup(tuned, leader_).value;
        if (gain >= promising_gain) promising.emplace(gain, change);
      }
    }
    return map_to_vector(promising, [](const auto& entry) { return entry.second; });
  }

  // The best alone races again, since the best of many was partly lucky.
  void tune() {
    std::vector<Recipe> combined;
    for (const Change& change : promising_changes()) {
      if (combined.size() == most_tunings_combined ||
          (!combined.empty() && evaluator_.spent() >= time_for_late_steps))
        break;
      combined.push_back(change.apply(combined.empty() ? leader_ : combined.back()));
    }
    challenge(combined);
  }

  // ThinLTO renames the static functions that it shares between files, and those lose their second
  // profile. So full LTO can pass it here, though it had not before.
  void add_second_round() {
    if (!space_.second_round || !leader_.profile || !in_time("cs", time_for_late_steps)) return;
    std::vector<Recipe> challengers = {leader_.with_second_round()};
    if (leader_.lto == Lto::thin && space_.full_lto)
      challengers.push_back(challengers.front().with_lto(Lto::full));
    challenge(challengers);
    append(tuned_, challengers);
  }

  void add_bolt() {
    if (space_.bolt && leader_.profile && in_time("bolt", time_for_late_steps))
      challenge({leader_.with_bolt()});
  }

  void meet_release() {
    const Race race = race_of({release_, leader_}, {Course::Base::all});
    const std::vector<std::string> losses = race.losses(leader_);
    if (!losses.empty()) {
      const std::string loss = name_of(leader_) + " was slower than release on " + some_of(losses);
      if (const auto mended = repair(losses, race.measurements.size())) {
        result_.findings.push_back(
            {FindingCode::repaired, loss + ", so " + name_of(*mended) + " takes its place."});
        leader_ = *mended;
        result_.beats_release = true;
        return;
      }
      result_.findings.push_back(
          {FindingCode::not_repaired, "On training inputs, " + loss + ", and no repair helped."});
    }
    result_.beats_release = race.beats(leader_, release_) && is_more_than_luck(race, leader_);
  }

  std::vector<Recipe> remedies_for(const std::vector<std::string>& losses) const {
    std::vector<Recipe> remedies = earlier_leaders_;
    if (leader_.profile) {
      const auto names = map_to_vector(
          losses, [&](const std::string& name) { return evaluator_.stored_name(name); });
      remedies.push_back(with_spec(leader_, [&](ProfileSpec& spec) {
        for (const std::string& name : names) spec.weights[name] = weight_of_a_loser;
      }));
      remedies.push_back(with_spec(leader_, [&](ProfileSpec& spec) { spec.withheld = names; }));
      remedies.push_back({.lto = leader_.lto, .tunings = leader_.tunings});
    }
    // A tuning that did nothing for the mean may still suit the losers.
    append(remedies, tuned_);
    std::erase(remedies, leader_);
    return remedies;
  }

  // Release, and those of the race that lose nowhere.
  static std::vector<Recipe> without_losers(const Race& race) {
    std::vector<Recipe> field = race.field;
    std::erase_if(field, [&](const Recipe& each) { return !race.losses(each).empty(); });
    return field;
  }

  // A variation of the leader, or an earlier leader, that wins and loses nowhere.
  std::optional<Recipe> repair(const std::vector<std::string>& losses, size_t configurations) {
    const Race on_losers =
        race_of(field_of(release_, remedies_for(losses)), {Course::Base::none, losses});
    std::vector<Recipe> field = without_losers(on_losers);

    // Those with the most to spare are the likeliest to hold on other inputs. The simple ones stay,
    // as a last resort.
    std::vector<Recipe> spare = field;
    std::erase_if(
        spare, [&](const Recipe& each) { return each == release_ || has(earlier_leaders_, each); });
    std::ranges::sort(spare, std::greater(),
                      [&](const Recipe& each) { return on_losers.worst(each); });
    for (size_t at = most_remedies_confirmed; at < spare.size(); ++at) std::erase(field, spare[at]);

    const Race race = race_of(field, {Course::Base::sample, losses});
    Recipe best = best_of(race, without_losers(race));
    if (best == release_ || !is_more_than_luck(race, best)) return std::nullopt;
    if (race.measurements.size() == configurations) return best;
    // A remedy for some configurations can hurt others that were not in the sample.
    const Race on_all = race_of({release_, best}, {Course::Base::all});
    return has(without_losers(on_all), best) ? std::optional(best) : std::nullopt;
  }

  // A small win can be the luck of where the code landed, which the next commit would undo.
  bool is_more_than_luck(const Race& race, const Recipe& candidate) {
    if (race.speedup(candidate, release_).value >= small_gain) return true;
    const std::vector<Recipe> moved = {release_.with_layout(1), candidate.with_layout(1)};
    const Race again = race_of(evaluator_.build(moved));
    const std::string gain = "The small gain of " + name_of(candidate);
    if (again.field != moved) {
      result_.findings.push_back({FindingCode::layout_unchecked,
                                  gain + " could not be checked with another code layout."});
      return true;
    }
    if (again.beats(moved.back(), moved.front())) return true;
    result_.findings.push_back(
        {FindingCode::layout_luck, gain + " did not survive a change of code layout."});
    return false;
  }

  Evaluator& evaluator_;
  const Space& space_;
  const Recipe release_;
  Recipe leader_;
  std::vector<Recipe> earlier_leaders_;
  std::vector<Recipe> tuned_;
  std::vector<std::string> untried_;
  SearchResult result_;
};

}  // namespace

SearchResult find_fastest(Evaluator& evaluator, const Space& space) {
  return Search(evaluator, space).run();
}

}  // namespace pgokit::search
