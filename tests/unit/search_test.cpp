// The search's decisions, among candidates whose speed-ups are known.
#include "search/search.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <random>
#include "recipe/names.hpp"
#include "support/collections.hpp"

namespace pgokit::search {
namespace {

using testing::Contains;

using testing::Field;

const Space all_steps{.thin_lto = true,
                      .full_lto = true,
                      .second_round = true,
                      .tunings = {"inline", "align", "hot"}};

bool has_step(const Recipe& recipe, const std::string& step) {
  return has(step_names(recipe), step);
}

class KnownLab final : public Evaluator {
 public:
  std::vector<std::string> configurations = {"a", "b"};
  size_t sample_size = 2;
  // Each step's factor, on every configuration; then any other effect.
  std::map<std::string, double> gains;
  std::function<double(const Recipe&, const std::string&)> effect = [](auto&&...) { return 1; };
  std::function<bool(const Recipe&, const std::string&)> crashes = [](auto&&...) { return false; };
  std::string unbuildable;
  double cost_of_a_build = 0;

  std::vector<Recipe> build(const std::vector<Recipe>& candidates) override {
    spent_ += cost_of_a_build * static_cast<double>(candidates.size());
    std::vector<Recipe> built = candidates;
    std::erase_if(built, [&](const Recipe& each) {
      return has_step(each, unbuildable) || has(failed_, each);
    });
    return built;
  }

  Race race(const std::vector<Recipe>& candidates, const Course& course) override {
    Race race{candidates};
    const std::vector<std::string> names = names_in(course);
    for (const Recipe& candidate : candidates) {
      EXPECT_FALSE(has(failed_, candidate)) << name_of(candidate) << " races after it failed";
      if (std::ranges::any_of(names, [&](const auto& name) { return crashes(candidate, name); }))
        failed_.push_back(candidate);
    }
    std::erase_if(race.field, [&](const Recipe& each) { return has(failed_, each); });
    if (race.field.size() < 2 || race.field.front() != candidates.front()) return race;
    for (const std::string& name : names) {
      Measurement& measurement = race.measurements.emplace_back(Measurement{.configuration = name});
      for (const Recipe& candidate : race.field)
        measurement.series.push_back(series_of(candidate, name));
    }
    return race;
  }

  double spent() const override { return spent_; }

 private:
  std::vector<std::string> names_in(const Course& course) const {
    std::vector<std::string> names;
    for (size_t index = 0; index < configurations.size(); ++index) {
      if (course.base == Course::Base::all || has(course.also, configurations[index]) ||
          (course.base == Course::Base::sample && index < sample_size))
        names.push_back(configurations[index]);
    }
    return names;
  }

  Series series_of(const Recipe& candidate, const std::string& configuration) {
    double speed = effect(candidate, configuration);
    for (const auto& [step, gain] : gains) speed *= has_step(candidate, step) ? gain : 1;
    Series series{name_of(candidate), {}};
    for (int round = 0; round < 20; ++round)
      series.samples.push_back(
          {.round = round, .wall = Seconds(std::exp(noise_(random_)) / speed)});
    return series;
  }

  std::vector<Recipe> failed_;
  double spent_ = 0;
  std::mt19937_64 random_{7};
  std::normal_distribution<double> noise_{0, 0.004};
};

std::string winner_of(const SearchResult& result) {
  return result.beats_release ? name_of(result.best) : release_variant;
}

auto has_finding(const std::string& code) {
  return Contains(Field(&Finding::code, finding_named(code)));
}

TEST(Search, KeepsTheStepsThatHelpAndNoOthers) {
  KnownLab lab;
  lab.gains = {{"pgo", 1.05},   {"lto", 1.1},  {"full-lto", 1.1}, {"inline", 1.02},
               {"align", 0.98}, {"hot", 1.04}, {"cs", 1.02}};
  EXPECT_EQ(winner_of(find_fastest(lab, all_steps)), "cspgo-lto+hot+inline");
}

TEST(Search, TriesTheSecondProfileWithFullLtoToo) {
  KnownLab lab;
  lab.gains = {{"pgo", 1.05}, {"lto", 1.1}, {"full-lto", 1.1}};
  lab.effect = [](const Recipe& candidate, const std::string&) {
    return has_step(candidate, "cs") && has_step(candidate, "full-lto") ? 1.03 : 1;
  };
  EXPECT_EQ(winner_of(find_fastest(lab, all_steps)), "cspgo-full-lto");
}

TEST(Search, CombinesTuningsFromDifferentRaces) {
  KnownLab lab;
  Space steps;
  for (char name = 'a'; name <= 'p'; ++name) steps.tunings.emplace_back(1, name);
  lab.gains = {{"pgo", 1.05}, {"b", 1.02}, {"p", 1.04}};
  EXPECT_EQ(winner_of(find_fastest(lab, steps)), "pgo+p+b");
}

TEST(Search, PrefersTheSimplerRecipeInATie) {
  KnownLab lab;
  lab.gains = {{"pgo", 1.1}};
  EXPECT_EQ(winner_of(find_fastest(lab, all_steps)), "pgo");
}

TEST(Search, SaysThatReleaseIsBestWhenNothingWins) {
  KnownLab lab;
  EXPECT_EQ(winner_of(find_fastest(lab, all_steps)), "release");
}

TEST(Search, PassesOverWhatCannotBeBuilt) {
  KnownLab lab;
  lab.gains = {{"pgo", 1.05}, {"lto", 1.2}, {"full-lto", 1.1}};
  lab.unbuildable = "lto";
  EXPECT_EQ(winner_of(find_fastest(lab, all_steps)), "pgo-full-lto");
}

TEST(Search, RepairsALossByWeightByWithholdingOrByATuning) {
  for (const Recipe& cure : {Recipe{.profile = ProfileSpec{.weights = {{"b", 4}}}},
                             Recipe{.profile = ProfileSpec{.withheld = {"b"}}},
                             Recipe().with_profile().with_tuning("align")}) {
    KnownLab lab;
    lab.effect = [&](const Recipe& candidate, const std::string& name) {
      if (!has_step(candidate, "pgo")) return 1.0;
      if (candidate == cure) return name == "a" ? 1.1 : 1.0;
      return name == "a" ? 1.3 : 0.9;
    };
    const SearchResult result = find_fastest(lab, all_steps);
    EXPECT_TRUE(result.best == cure) << name_of(result.best);
    EXPECT_THAT(result.findings, has_finding("repaired"));
  }
}

TEST(Search, GivesUpTheProfileRatherThanSlowAConfiguration) {
  KnownLab lab;
  lab.gains = {{"lto", 1.05}};
  lab.effect = [](const Recipe& candidate, const std::string& name) {
    return !has_step(candidate, "pgo") ? 1 : name == "a" ? 1.5 : 0.8;
  };
  EXPECT_EQ(winner_of(find_fastest(lab, all_steps)), "lto");
}

TEST(Search, LeavesALossThatItCannotRepairToTheVerdict) {
  KnownLab lab;
  lab.effect = [](const Recipe& candidate, const std::string& name) {
    return !has_step(candidate, "pgo") ? 1 : name == "a" ? 1.5 : 0.8;
  };
  EXPECT_EQ(winner_of(find_fastest(lab, all_steps)), "pgo");
}

TEST(Search, DropsASmallWinThatIsOnlyLayout) {
  KnownLab lab;
  lab.effect = [](const Recipe& candidate, const std::string&) {
    return has_step(candidate, "pgo") && candidate.layout_seed == 0 ? 1.02 : 1;
  };
  const SearchResult result = find_fastest(lab, all_steps);
  EXPECT_EQ(winner_of(result), "release");
  EXPECT_THAT(result.findings, has_finding("layout-luck"));
}

TEST(Search, FindsAndRepairsALossOutsideItsSample) {
  KnownLab lab;
  lab.configurations = {"a", "b", "c"};
  lab.sample_size = 1;
  // Weighing b mends it but harms c, which only a race on all can show.
  lab.effect = [](const Recipe& candidate, const std::string& name) {
    if (!candidate.profile || name == "a") return candidate.profile ? 1.3 : 1.0;
    return (name == "b") == candidate.profile->weights.empty() ? 0.9 : 1.1;
  };
  const SearchResult result = find_fastest(lab, all_steps);
  EXPECT_THAT(result.findings, has_finding("not-repaired"));
  EXPECT_EQ(name_of(result.best), "pgo");
}

TEST(Search, FallsBackToTheLeaderBeforeOneThatFailsLate) {
  KnownLab lab;
  lab.sample_size = 1;
  lab.gains = {{"pgo", 1.05}, {"lto", 1.1}, {"hot", 1.04}, {"cs", 1.03}};
  lab.crashes = [](const Recipe& candidate, const std::string& name) {
    return has_step(candidate, "cs") && name == "b";
  };
  const SearchResult result = find_fastest(lab, all_steps);
  EXPECT_EQ(winner_of(result), "pgo-lto+hot");
  EXPECT_EQ(std::ranges::count(result.races, "lto", &RaceResult::candidate), 1);
}

TEST(Search, NeverEndsWithACandidateThatFailedWhicheverDo) {
  for (uint32_t seed = 0; seed < 200; ++seed) {
    KnownLab lab;
    lab.sample_size = 1;
    lab.gains = {{"pgo", 1.05}, {"lto", 1.1}, {"hot", 1.04}, {"inline", 1.02}, {"cs", 1.03}};
    lab.crashes = [&](const Recipe& candidate, const std::string& name) {
      const size_t draw =
          std::hash<std::string>()(candidate.digest() + name + std::to_string(seed));
      return candidate != Recipe() && draw % 3 == 0;
    };
    const Recipe best = find_fastest(lab, all_steps).best;
    EXPECT_FALSE(lab.crashes(best, "a") || lab.crashes(best, "b")) << seed;
  }
}

TEST(Search, NamesWhatItHadNoTimeFor) {
  KnownLab lab;
  lab.gains = {{"pgo", 1.05}, {"lto", 1.1}, {"hot", 1.5}};
  lab.cost_of_a_build = 0.3;
  const SearchResult result = find_fastest(lab, all_steps);
  EXPECT_EQ(winner_of(result), "pgo-lto");
  EXPECT_THAT(result.findings, has_finding("search-cut-short"));
}

}  // namespace
}  // namespace pgokit::search
