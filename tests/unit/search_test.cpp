// The search's decisions, in a lab whose speed-ups are known.
#include "search/search.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <random>

namespace pgokit::search {
namespace {

using testing::Contains;

using testing::Field;

const std::vector<std::string> all_steps = {step::lto, step::full_lto, "inline",      "align",
                                            "hot",     step::context,  step::relayout};

class KnownLab final : public Lab {
 public:
  // Each step's factor, on both configurations; then any other effect.
  std::map<std::string, double> gains;
  std::function<double(const Candidate&, const std::string&)> effect = [](auto&&...) { return 1; };
  std::string unbuildable;
  double cost_of_a_build = 0;

  std::vector<Candidate> build(const std::vector<Candidate>& candidates) override {
    spent_ += cost_of_a_build * static_cast<double>(candidates.size());
    std::vector<Candidate> built = candidates;
    std::erase_if(built, [&](const Candidate& each) { return each.has(unbuildable); });
    return built;
  }

  Race race(const std::vector<Candidate>& candidates, const std::vector<std::string>&) override {
    return race_on_all(candidates);
  }

  Race race_on(const std::vector<Candidate>& candidates, const std::vector<std::string>&) override {
    return race_on_all(candidates);
  }

  Race race_on_all(const std::vector<Candidate>& candidates) override {
    Race race;
    for (const char* name : {"a", "b"}) {
      Measurement& measurement = race.measurements.emplace_back(Measurement{.configuration = name});
      for (const Candidate& candidate : candidates) {
        double speed = effect(candidate, name);
        for (const auto& [step, gain] : gains) speed *= candidate.has(step) ? gain : 1;
        Series& series = measurement.series.emplace_back(Series{candidate.name(), {}});
        for (int round = 0; round < 20; ++round)
          series.samples.push_back(
              {.round = round, .wall = Seconds(std::exp(noise_(random_)) / speed)});
      }
    }
    return race;
  }

  double spent() const override { return spent_; }

 private:
  double spent_ = 0;
  std::mt19937_64 random_{7};
  std::normal_distribution<double> noise_{0, 0.004};
};

auto has_finding(const std::string& code) { return Contains(Field(&Finding::code, finding_named(code))); }

TEST(Search, KeepsTheStepsThatHelpAndNoOthers) {
  KnownLab lab;
  lab.gains = {{step::profile, 1.05}, {step::lto, 1.1}, {step::full_lto, 1.1}, {"inline", 1.02},
               {"align", 0.98},       {"hot", 1.04},    {step::context, 1.02}};
  EXPECT_EQ(find_fastest(lab, all_steps).winner.name(), "cspgo-lto+hot+inline");
}

TEST(Search, TriesTheSecondProfileWithFullLtoToo) {
  KnownLab lab;
  lab.gains = {{step::profile, 1.05}, {step::lto, 1.1}, {step::full_lto, 1.1}};
  lab.effect = [](const Candidate& candidate, const std::string&) {
    return candidate.has(step::context) && candidate.has(step::full_lto) ? 1.03 : 1;
  };
  EXPECT_EQ(find_fastest(lab, all_steps).winner.name(), "cspgo-full-lto");
}

TEST(Search, CombinesTuningsFromDifferentHeats) {
  KnownLab lab;
  std::vector<std::string> steps;
  for (char name = 'a'; name <= 'p'; ++name) steps.emplace_back(1, name);
  lab.gains = {{step::profile, 1.05}, {"b", 1.02}, {"p", 1.04}};
  EXPECT_EQ(find_fastest(lab, steps).winner.name(), "pgo+p+b");
}

TEST(Search, PrefersTheSimplerRecipeInATie) {
  KnownLab lab;
  lab.gains = {{step::profile, 1.1}};
  EXPECT_EQ(find_fastest(lab, all_steps).winner.name(), "pgo");
}

TEST(Search, SaysThatReleaseIsBestWhenNothingWins) {
  KnownLab lab;
  EXPECT_EQ(find_fastest(lab, all_steps).winner.name(), "release");
}

TEST(Search, PassesOverWhatCannotBeBuilt) {
  KnownLab lab;
  lab.gains = {{step::profile, 1.05}, {step::lto, 1.2}, {step::full_lto, 1.1}};
  lab.unbuildable = step::lto;
  EXPECT_EQ(find_fastest(lab, all_steps).winner.name(), "pgo-full-lto");
}

TEST(Search, RepairsALossByWeightByWithholdingOrByATuning) {
  const Candidate pgo{{step::profile}};
  for (const Candidate& cure :
       {Candidate{pgo.steps, {{"b", 4}}}, Candidate{pgo.steps, {}, {"b"}}, pgo.with("align")}) {
    KnownLab lab;
    lab.effect = [&](const Candidate& candidate, const std::string& name) {
      if (!candidate.has(step::profile)) return 1.0;
      if (candidate == cure) return name == "a" ? 1.1 : 1.0;
      return name == "a" ? 1.3 : 0.9;
    };
    const SearchResult result = find_fastest(lab, all_steps);
    EXPECT_TRUE(result.winner == cure) << result.winner.name();
    EXPECT_THAT(result.findings, has_finding("repaired"));
  }
}

TEST(Search, GivesUpTheProfileRatherThanSlowAConfiguration) {
  KnownLab lab;
  lab.gains = {{step::lto, 1.05}};
  lab.effect = [](const Candidate& candidate, const std::string& name) {
    return !candidate.has(step::profile) ? 1 : name == "a" ? 1.5 : 0.8;
  };
  EXPECT_EQ(find_fastest(lab, all_steps).winner.name(), "lto");
}

TEST(Search, LeavesALossThatItCannotRepairToTheVerdict) {
  KnownLab lab;
  lab.effect = [](const Candidate& candidate, const std::string& name) {
    return !candidate.has(step::profile) ? 1 : name == "a" ? 1.5 : 0.8;
  };
  EXPECT_EQ(find_fastest(lab, all_steps).winner.name(), "pgo");
}

TEST(Search, DropsASmallWinThatIsOnlyLayout) {
  KnownLab lab;
  lab.effect = [](const Candidate& candidate, const std::string&) {
    return candidate.has(step::profile) && !candidate.has(step::relayout) ? 1.02 : 1;
  };
  const SearchResult result = find_fastest(lab, all_steps);
  EXPECT_EQ(result.winner.name(), "release");
  EXPECT_THAT(result.findings, has_finding("layout-luck"));
}

TEST(Search, NamesWhatItHadNoTimeFor) {
  KnownLab lab;
  lab.gains = {{step::profile, 1.05}, {step::lto, 1.1}, {"hot", 1.5}};
  lab.cost_of_a_build = 0.3;
  const SearchResult result = find_fastest(lab, all_steps);
  EXPECT_EQ(result.winner.name(), "pgo-lto");
  EXPECT_THAT(result.findings, has_finding("search-cut-short"));
}

}  // namespace
}  // namespace pgokit::search
