#include "explain/bisector.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>
#include <set>

#include "support/collections.hpp"

namespace pgokit::explain {
namespace {

constexpr double min_effect = 0.01;
constexpr uint64_t seeds = 300;

// Measures a known cost with normal noise, and gives honest 95% intervals.
class Fake : public Experiments {
 public:
  using Cost = std::function<double(const Selection&)>;  // log time; NaN where the build fails

  Fake(Cost cost, double noise, uint64_t seed)
      : cost_(std::move(cost)), noise_(noise), random_(seed) {}

  std::optional<Slowdown> measure(const Selection& before, const Selection& after,
                                  int effort) override {
    EXPECT_FALSE(std::isnan(cost_(before)));
    built_.insert({before, after});
    const double error = noise_ / std::sqrt(1 << effort);
    const double seen = cost_(after) - cost_(before) + error * std::normal_distribution()(random_);
    if (std::isnan(seen)) return std::nullopt;
    return Slowdown{std::exp(seen), std::exp(seen - 2 * error), std::exp(seen + 2 * error)};
  }

  size_t builds_beyond_ends() const { return built_.size() - 2; }

 private:
  Cost cost_;
  double noise_;
  std::mt19937_64 random_;
  std::set<Selection> built_;
};

// `how_many` distinct changes among `count`, in any order.
Selection draw(size_t how_many, size_t count, uint64_t seed) {
  Selection all;
  for (size_t change = 0; change < count; ++change) all.push_back(change);
  std::ranges::shuffle(all, std::mt19937_64(seed));
  all.resize(how_many);
  return all;
}

Selection sorted(Selection selection) {
  std::ranges::sort(selection);
  return selection;
}

TEST(Bisector, OneCauseAmongEightTakesAtMostSixBuilds) {
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    const size_t cause = seed % 8;
    Fake fake([&](const Selection& on) { return has(on, cause) ? 0.22 : 0; }, 0.015, seed);
    const Blame blame = blame_settings(fake, 8, min_effect);
    ASSERT_EQ(blame.outcome, BisectOutcome::found) << seed;
    EXPECT_EQ(blame.culprits, Selection{cause}) << seed;
    EXPECT_LE(fake.builds_beyond_ends(), 6U) << seed;
    EXPECT_NEAR(blame.share(), 1, 0.3) << seed;
  }
}

TEST(Bisector, FindsChangesThatOnlyHurtTogether) {
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    const size_t count = 3 + seed % 14;
    const Selection causes = sorted(draw(2 + seed % 2, count, seed));
    Fake fake([&](const Selection& on) { return std::ranges::includes(on, causes) ? 0.3 : 0; },
              0.015, seed);
    EXPECT_EQ(blame_settings(fake, count, min_effect).culprits, causes) << seed;
  }
}

TEST(Bisector, NamesBothOfTwoEqualCausesButNotAMinorOne) {
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    const Selection causes = draw(2, 8, seed);
    const auto blame_with = [&](double first, double second) {
      Fake fake(
          [&](const Selection& on) {
            return (has(on, causes[0]) ? first : 0) + (has(on, causes[1]) ? second : 0);
          },
          0.005, seed);
      return blame_settings(fake, 8, min_effect);
    };
    EXPECT_EQ(blame_with(0.2, 0.2).culprits, sorted(causes)) << seed;
    const Blame uneven = blame_with(0.45, 0.05);
    EXPECT_EQ(uneven.culprits, Selection{causes[0]}) << seed;
    EXPECT_NEAR(uneven.share(), 0.9, 0.05) << seed;
    EXPECT_GT(uneven.without_culprits->low, 1.01) << seed;
  }
}

TEST(Bisector, IsNotMisledByAChangeThatHelps) {
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    const Selection drawn = draw(2, 8, seed);
    Fake fake(
        [&](const Selection& on) {
          return (has(on, drawn[0]) ? 0.4 : 0) - (has(on, drawn[1]) ? 0.2 : 0);
        },
        0.01, seed);
    EXPECT_EQ(blame_settings(fake, 8, min_effect).culprits, Selection{drawn[0]}) << seed;
  }
}

TEST(Bisector, StepsAroundOptionsThatNeedEachOther) {
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    const Selection drawn = draw(3, 8, seed);
    const bool is_mutual = seed % 2 == 0;
    Fake fake(
        [&](const Selection& on) {
          if (has(on, drawn[1]) != has(on, drawn[2]) && (is_mutual || has(on, drawn[1])))
            return std::nan("");
          return has(on, drawn[0]) ? 0.3 : 0;
        },
        0.01, seed);
    const Blame blame = blame_settings(fake, 8, min_effect);
    EXPECT_EQ(blame.culprits, Selection{drawn[0]}) << seed;
    EXPECT_FALSE(blame.is_blurred) << seed;
  }
}

TEST(Bisector, KeepsWhatTheCauseCannotBuildWithout) {
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    const Selection drawn = draw(2, 8, seed);
    Fake fake(
        [&](const Selection& on) {
          return !has(on, drawn[0]) ? 0 : has(on, drawn[1]) ? 0.3 : std::nan("");
        },
        0.01, seed);
    const Blame blame = blame_settings(fake, 8, min_effect);
    EXPECT_EQ(blame.culprits, sorted(drawn)) << seed;
    EXPECT_TRUE(blame.is_blurred) << seed;
  }
}

TEST(Bisector, HardlyEverBlamesNoise) {
  uint64_t blamed = 0;
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    Fake fake([](const Selection&) { return 0; }, 0.03, seed);
    blamed += blame_settings(fake, 8, min_effect).outcome == BisectOutcome::found ? 1 : 0;
  }
  EXPECT_LE(blamed, seeds / 100);
}

TEST(Bisector, UnderHeavyNoiseRarelyConfirmsAWrongAnswer) {
  uint64_t right = 0;
  uint64_t missed = 0;
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    const size_t cause = seed % 8;
    Fake fake([&](const Selection& on) { return has(on, cause) ? 0.1 : 0; }, 0.025, seed);
    const Blame blame = blame_settings(fake, 8, min_effect);
    if (blame.outcome != BisectOutcome::found) continue;
    right += blame.culprits == Selection{cause} ? 1 : 0;
    missed += has(blame.culprits, cause) ? 0 : 1;
  }
  EXPECT_GE(right, seeds * 97 / 100);
  EXPECT_LE(missed, seeds / 100);
}

TEST(Bisector, SaysWhenThereIsNoSlowdown) {
  Fake same([](const Selection&) { return 0; }, 0.001, 1);
  EXPECT_EQ(blame_settings(same, 8, min_effect).outcome, BisectOutcome::no_difference);
  EXPECT_EQ(same.builds_beyond_ends(), 0U);
  Fake better([](const Selection& on) { return on.empty() ? 0 : -0.2; }, 0.001, 1);
  EXPECT_EQ(blame_settings(better, 8, min_effect).outcome, BisectOutcome::faster);
}

TEST(Bisector, FindsTheFirstSlowCommitPastBrokenOnes) {
  constexpr size_t count = 1000;
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    const size_t cause = draw(1, count, seed).front();
    Fake fake(
        [&](const Selection& on) {
          const size_t last = on.size() - 1;
          const bool may_break =
              !on.empty() && on.size() < count && last != cause && last + 1 != cause;
          return may_break && last % 5 == 0 ? std::nan("") : on.size() > cause ? 0.2 : 0;
        },
        0.015, seed);
    EXPECT_EQ(blame_commit(fake, count, min_effect).culprits, Selection{cause}) << seed;
    EXPECT_LE(fake.builds_beyond_ends(), 20U) << seed;
  }
}

TEST(Bisector, GivesTheRangeWhereTheCauseIsAmongBrokenCommits) {
  Fake fake(
      [](const Selection& on) { return on.size() < 5   ? 0
                                       : on.size() < 7 ? std::nan("")
                                                       : 0.2; },
      0.01, 1);
  const Blame blame = blame_commit(fake, 12, min_effect);
  EXPECT_EQ(blame.culprits, (Selection{4, 5, 6}));
  EXPECT_TRUE(blame.is_blurred);
}

TEST(Bisector, BlamesNoCommitForASlowCreep) {
  Fake fake([](const Selection& on) { return 0.02 * static_cast<double>(on.size()); }, 0.001, 1);
  EXPECT_EQ(blame_commit(fake, 20, min_effect).outcome, BisectOutcome::unconfirmed);
}

}  // namespace
}  // namespace pgokit::explain
