#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "support/collections.hpp"
#include "unit/samples.hpp"
#include "verdict/analysis.hpp"
#include "verdict/decision.hpp"

namespace pgokit::test {
namespace {

using stats::Outcome;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using verdict::analyse;
using verdict::Verdict;

// A run of the variants "old" and "new".
class Analysed : public testing::Test {
 protected:
  Measurement& add(const std::string& name, const Times& old_times, const Times& new_times) {
    run.measurements.push_back(
        {.configuration = name,
         .workload = "work",
         .series = {series_of("old", old_times), series_of("new", new_times)}});
    return run.measurements.back();
  }

  Measurement& add(const std::string& name, double speedup, double noise = 0.001) {
    return add(name, around(1), around(1 / speedup, noise));
  }

  void add_size(int size, double old_time, double new_time, const Values& others = {}) {
    Measurement& measurement = add(std::to_string(size), around(old_time), around(new_time));
    measurement.cell = others;
    measurement.cell.emplace_back("n", std::to_string(size));
    measurement.sweep = "n";
  }

  void add_variant(const std::string& name, double speedup, bool contender) {
    run.variants.push_back({.name = name, .contender = contender});
    for (Measurement& measurement : run.measurements)
      measurement.series.push_back(series_of(name, around(1 / speedup)));
  }

  void set_metric(Metric metric, double before, double after) {
    for (Series& series : run.measurements.back().series) {
      metric.value = series.variant == "old" ? before : after;
      for (Sample& sample : series.samples) sample.metrics.push_back(metric);
    }
  }

  std::vector<std::string> codes() const {
    return map_to_vector(analyse(run).findings,
                         [](const Finding& each) { return name_of(each.code); });
  }

  std::string message(const std::string& code) const {
    const Findings findings = analyse(run).findings;
    const Finding* finding = find_by(findings, &Finding::code, finding_named(code));
    return finding == nullptr ? "" : finding->message;
  }

  pgokit::Run run{.variants = {{.name = "old"}, {.name = "new"}}};
};

using Decision = Analysed;
using Sweeps = Analysed;
using RunFindings = Analysed;

TEST_F(Decision, ShipsAGainWithNoLoss) {
  add("a", 1.21);
  add("b", 1.0);
  const auto analysis = analyse(run);
  EXPECT_EQ(analysis.verdict, Verdict::ship);
  EXPECT_EQ(analysis.chosen, "new");
  EXPECT_NEAR(analysis.overall.at(0).speedup.value, 1.1, 1e-9);
  EXPECT_EQ(analysis.overall.at(0).worst_configuration, "b");
  EXPECT_EQ(analysis.configurations[1].comparisons.at(0).outcome, Outcome::equivalent);
}

TEST_F(Decision, SaysSoWhenNothingWasHeldOut) {
  add("a", 1.2);
  EXPECT_EQ(analyse(run).reason, "new is faster than old.");
  run.profile = "pgo-1.profdata";
  EXPECT_EQ(analyse(run).reason,
            "new is faster than old, but only on inputs that it was trained on.");
  add("b", 1.2).held_out = true;
  EXPECT_EQ(analyse(run).reason, "new is faster than old, and no configuration was found slower.");
}

TEST_F(Decision, NeverShipsOnAPlaceholderWorkload) {
  add("a", 1.2);
  run.scope = Scope::placeholder;
  EXPECT_EQ(analyse(run).verdict, Verdict::inconclusive);
  EXPECT_EQ(analyse(run).reason, "The workload does no real work yet.");
}

// Usually 0.9, but 20 in every `period`th run.
Times with_long_runs(size_t period, size_t count) {
  Times times = around(0.9, 0.001, count);
  for (size_t at = period - 1; at < count; at += period) times[at] = 20;
  return times;
}

TEST_F(Decision, HoldsWhatIsSlowerOnAverageUnlessTheRunIsFromBeforeThatRule) {
  add("a", around(1, 0, 300), with_long_runs(15, 300));
  add("b", 2);
  EXPECT_EQ(analyse(run).verdict, Verdict::ship);
  run.judges_averages = true;
  const auto analysis = analyse(run);
  EXPECT_THAT(analysis.reason, HasSubstr("slower on average than old on a"));
  EXPECT_TRUE(verdict::judge(analysis, analysis.overall.at(0)).is_harmful);
}

TEST_F(Decision, NeitherShipsNorHoldsOnAFewLongRuns) {
  run.judges_averages = true;
  add("a", around(1, 0, 40), with_long_runs(20, 40));
  EXPECT_EQ(analyse(run).verdict, Verdict::inconclusive);
  add("b", 4);
  EXPECT_THAT(analyse(run).reason, HasSubstr("may be slower on a"));
}

TEST_F(Decision, LimitsSizeWithLibrariesAndOnlyAboveTheLeastDifference) {
  add("a", 1.2);
  run.variants[0].bytes = 100 << 10;
  run.variants[1].bytes = 300 << 10;
  run.limits = BenchSettings().limits;
  EXPECT_EQ(analyse(run).verdict, Verdict::ship);
  run.variants[1].library_bytes = 100 << 10;
  EXPECT_EQ(analyse(run).reason,
            "Beside old, new is 4.00 times as large, and max_size in [bench] is 2.");
  run.limits = {};
  EXPECT_EQ(analyse(run).verdict, Verdict::ship);
}

TEST_F(Decision, WeighsTheGeometricMean) {
  add("a", 16).weight = 3;
  add("b", 1);
  EXPECT_NEAR(analyse(run).overall.at(0).speedup.value, 8, 1e-9);
}

TEST_F(Decision, HoldsWhenTheMeanHidesALoss) {
  add("wins", 2);
  add("loses", 0.95);
  const auto analysis = analyse(run);
  EXPECT_EQ(analysis.overall.at(0).outcome, Outcome::faster);
  EXPECT_EQ(analysis.verdict, Verdict::hold);
  EXPECT_EQ(analysis.reason, "new is slower than old on loses.");
}

TEST_F(Decision, HoldsAGainBelowTheMinimumEffect) {
  add("a", 1.03);
  EXPECT_EQ(analyse(run).verdict, Verdict::ship);
  run.min_effect = 0.05;
  EXPECT_EQ(analyse(run).verdict, Verdict::hold);
  EXPECT_THAT(analyse(run).reason, HasSubstr("to within 5%"));
}

TEST_F(Decision, IsInconclusiveInNoise) {
  add("a", 1.02, 0.2);
  EXPECT_EQ(analyse(run).verdict, Verdict::inconclusive);
}

TEST_F(Decision, DoesNotShipWhileAConfigurationMayBeMuchSlower) {
  add("wins", 2);
  add("unknown", 1, 0.2);
  EXPECT_EQ(analyse(run).verdict, Verdict::inconclusive);
  EXPECT_THAT(analyse(run).reason, HasSubstr("may be slower on unknown"));
}

TEST_F(Decision, ChoosesTheFastestContenderUnlessOneIsNamed) {
  add("a", 1.1);
  add_variant("better", 1.2, true);
  add_variant("informative", 1.5, false);
  EXPECT_EQ(analyse(run).chosen, "better");
  run.chosen = "new";
  EXPECT_EQ(analyse(run).chosen, "new");
}

TEST_F(Decision, NeverShipsOnUnpairedSamples) {
  add("a", 2).method = Method::unpaired;
  run.kind = RunKind::imported;
  EXPECT_EQ(analyse(run).verdict, Verdict::inconclusive);
  EXPECT_THAT(codes(), ElementsAre("unpaired"));
}

TEST_F(Decision, KeepsABaselineThatHasNoRival) {
  add("a", 1).series.pop_back();
  run.variants.pop_back();
  EXPECT_EQ(analyse(run).chosen, "old");
  EXPECT_EQ(analyse(run).verdict, Verdict::inconclusive);
}

TEST_F(Decision, IntervalsAllowForEarlyEndingsAndForTheNumberOfConfigurations) {
  add("planned", 1.1, 0.05);
  add("early", 1.1, 0.05).stopped_early = true;
  add_variant("informative", 0.5, false);
  const auto analysis = analyse(run);
  for (const size_t index : {0, 1}) {
    const auto& comparison = analysis.configurations[index].comparisons.at(0);
    const auto ending = index == 0 ? stats::Ending::planned : stats::Ending::early;
    EXPECT_DOUBLE_EQ(comparison.speedup.low,
                     std::exp(stats::interval(comparison.log_speedup, ending, 2).low));
  }
}

TEST_F(Sweeps, FindCostsAndTheCrossover) {
  for (const int size : {1000, 10, 100, 10'000}) add_size(size, 10 + 2 * size, 510 + size);
  const auto fits = analyse(run).sweeps.at(0).fits;
  EXPECT_NEAR(fits.at(0).line.fixed, 10, 1e-6);
  EXPECT_NEAR(fits.at(0).line.per_item, 2, 1e-6);
  EXPECT_NEAR(fits.at(1).line.fixed, 510, 1e-6);
  EXPECT_NEAR(fits.at(1).line.per_item, 1, 1e-6);
  EXPECT_NEAR(fits.at(1).crossover.value_or(0), 500, 1e-6);
  EXPECT_EQ(fits.at(1).summary, "new overtakes old at about n = 500 (between 100 and 1000).");
}

TEST_F(Sweeps, FindACrossoverThatIsOneOfTheSizes) {
  for (const int size : {100, 500, 1000}) add_size(size, 510 + size, 10 + 2 * size);
  const auto fit = analyse(run).sweeps.at(0).fits.at(1);
  EXPECT_NEAR(fit.crossover.value_or(0), 500, 1e-6);
  EXPECT_THAT(fit.summary, HasSubstr("old overtakes new"));
}

TEST_F(Sweeps, DoNotExtrapolateACrossover) {
  for (const int size : {10, 100}) add_size(size, 10 + 2 * size, 510 + size);
  const auto fit = analyse(run).sweeps.at(0).fits.at(1);
  EXPECT_FALSE(fit.crossover);
  EXPECT_EQ(fit.summary, "new never overtakes old from n = 10 to 100.");
}

TEST_F(Sweeps, NameNoLeaderAmongEquals) {
  for (const int size : {10, 100}) add_size(size, size, size);
  EXPECT_THAT(analyse(run).sweeps.at(0).fits.at(1).summary, HasSubstr("Neither"));
}

TEST_F(Sweeps, ReportEveryChangeOfLeader) {
  add_size(10, 10, 12);
  add_size(20, 20, 18);
  add_size(30, 30, 32);
  const auto fit = analyse(run).sweeps.at(0).fits.at(1);
  EXPECT_NEAR(fit.crossover.value_or(0), 15, 1e-6);
  EXPECT_THAT(fit.summary, HasSubstr("Then old overtakes new at about n = 25"));
}

TEST_F(Sweeps, AreSeparateForEachValueOfTheOtherAxes) {
  for (const int size : {10, 100}) {
    add_size(size, size, size, {{"mode", "a"}});
    add_size(size, 3 * size, size, {{"mode", "b"}});
  }
  const auto sweeps = analyse(run).sweeps;
  ASSERT_EQ(sweeps.size(), 2U);
  EXPECT_EQ(sweeps[1].name, "work/mode=b");
  EXPECT_NEAR(sweeps[1].fits.at(0).line.per_item, 3, 1e-9);
}

TEST_F(RunFindings, AreNoneForACleanGain) {
  add("a", 2);
  EXPECT_THAT(codes(), IsEmpty());
}

TEST_F(RunFindings, FlagACurvedSweep) {
  for (const int size : {1, 10, 100}) add_size(size, size, size * size);
  EXPECT_THAT(message("not-linear"), HasSubstr(": new on work."));
}

TEST_F(RunFindings, NameOnlyWhatWasTrainedOn) {
  run.profile = "a.profdata";
  add("seen", 1.1);
  add("unseen", 1.1).held_out = true;
  EXPECT_THAT(message("not-held-out"), HasSubstr(": seen."));
}

TEST_F(RunFindings, AreOneForManyConfigurations) {
  for (const char* name : {"a", "b", "c", "d", "e"}) add(name, 1.1).why_not_shared = "it waits";
  EXPECT_THAT(codes(), ElementsAre("overlap-not-used"));
  EXPECT_THAT(message("overlap-not-used"), HasSubstr("c (it waits) and 2 more"));
}

TEST_F(RunFindings, FlagAMuchWiderSpreadOnly) {
  add("both", around(1, 0.2), around(1, 0.2));
  EXPECT_THAT(codes(), IsEmpty());
  add("one", around(1, 0.01), around(1, 0.2));
  EXPECT_THAT(message("wide-spread"), HasSubstr(": new on one."));
}

TEST_F(RunFindings, JudgeAMetricByItsDirection) {
  add("a", 1.1);
  set_metric({"batch", 0, "items", Better::higher}, 32, 8);
  set_metric({"misses", 0, "", Better::lower}, 100, 50);
  set_metric({"calm", 0, "", Better::lower}, 100, 110);
  EXPECT_THAT(message("metric-moved"), HasSubstr("batch -75% (worse) in new"));
  EXPECT_THAT(message("metric-moved"), HasSubstr("misses -50% (better) in new"));
  EXPECT_THAT(message("metric-moved"), Not(HasSubstr("calm")));
}

TEST_F(RunFindings, FlagAGainThatIsBoughtWithCpuTimeMemoryOrSize) {
  for (Series& series : add("a", 2).series) {
    for (Sample& sample : series.samples) {
      sample.cpu = Seconds(series.variant == "old" ? 1 : 3);
      sample.peak_bytes = series.variant == "old" ? 10 << 20 : 20 << 20;
    }
  }
  run.variants[0].bytes = 1000;
  run.variants[1].bytes = 1500;
  for (const char* part : {"CPU time +200%", "peak memory +100%", "binary size +50%"})
    EXPECT_THAT(message("metric-moved"), HasSubstr(part));
}

TEST_F(RunFindings, NameThePhaseBehindADifference) {
  add("a", around(10), around(15));
  set_metric({"copy", 0, "s", Better::lower, true}, 2, 6);
  set_metric({"compute", 0, "s", Better::lower, true}, 8, 9);
  EXPECT_THAT(message("phase"), HasSubstr("copy (80% of it) in new"));
}

TEST_F(RunFindings, PointToUntrainedCode) {
  add("little", 1.1).coverage = Coverage{0.01, {{"rare", 0.01}}};
  add("much", 1.1).coverage = Coverage{0.4, {{"decode", 0.3}}};
  EXPECT_THAT(message("untrained-code"), HasSubstr(": 40% of much (most in decode)."));
}

}  // namespace
}  // namespace pgokit::test
