// How runs are ordered, repeated and timed.
#include <set>

#include "bench/benchmark.hpp"
#include "store/run_database.hpp"
#include "store/workspace.hpp"

namespace pgokit::test {
namespace {

using Rounds = Benchmark;
using WarmUp = Benchmark;
using Reports = Benchmark;
using Overlap = Benchmark;

TEST_F(Rounds, GiveTheSpeedUpOfEachCommandOverTheFirst) {
  const Ran ran = bench({"./takes 10", "./takes 8", "./takes 20", "./takes 10"});
  EXPECT_NEAR(number(comparison(ran, 0), "speedup"), 1.25, 1e-9);
  EXPECT_EQ(comparison(ran, 0)["outcome"], "faster");
  EXPECT_EQ(comparison(ran, 0)["method"], "self-timed");
  EXPECT_EQ(comparison(ran, 1)["outcome"], "slower");
  EXPECT_EQ(comparison(ran, 2)["outcome"], "equivalent");
  EXPECT_EQ(ran.json()["chosen"], "./takes 8");
  EXPECT_THAT(ran.finding_codes(), Contains("budget-exceeded"));
}

TEST_F(Rounds, ArePairedInAnOrderThatTheSeedFixes) {
  write_reporter("note", "echo $1 >> order; echo iteration 1 ms");
  const auto order = [&](const char* seed) {
    write("order", "");
    bench({"./note a", "./note b", "--seed", seed, "--warmup", "20"});
    return lines("order");
  };
  const auto first = order("1");
  ASSERT_EQ(first.size(), 48U);
  std::set<std::string> rounds;
  for (size_t at = 0; at < first.size(); at += 2) rounds.insert(first[at] + first[at + 1]);
  EXPECT_THAT(rounds, ElementsAre("ab", "ba"));
  EXPECT_EQ(order("1"), first);
  EXPECT_NE(order("2"), first);
}

TEST_F(Rounds, GiveVariantsPathsAndEnvironmentsOfEqualLength) {
  write_c_project(R"(#include <stdio.h>
#include <string.h>
int main(int count, char** words, char** env) {
  size_t size = 0;
  while (*env) size += strlen(*env++);
  FILE* log = fopen("lengths", "a");
  fprintf(log, "%zu %zu %zu %zu\n", strlen(words[0]), strlen(words[1]), strlen(words[2]), size);
})",
                  R"([variant.with-a-much-longer-name]
flags = ["-O1"]
[[workload]]
name = "w"
command = ["{program}", "{build}", "{scratch}"]
)");
  bench({"--seed", "1"});
  const auto lengths = lines("lengths");
  ASSERT_EQ(lengths.size(), 10U);
  for (size_t at = 0; at < lengths.size(); at += 2) EXPECT_EQ(lengths[at], lengths[at + 1]);
  EXPECT_NE(lengths[0], lengths[2]) << "each round should align the stack differently";
}

TEST_F(Rounds, GivePrebuiltVariantsPathsOfEqualLength) {
  for (const char* program : {"a/tool", "a/much/deeper/tool-optimised"})
    write_script(program, "echo ${#0} >> lengths");
  write("pgo.toml", R"(variant.a.prebuilt = "a/tool"
variant.b.prebuilt = "a/much/deeper/tool-optimised"
workload = [{ name = "w", command = ["{program}"] }]
)");
  EXPECT_EQ(comparison(bench({}))["method"], "solo-wall");
  const auto lengths = lines("lengths");
  EXPECT_THAT(lengths, testing::Each(lengths.at(0)));
}

TEST_F(Rounds, GoWhereTheAnswerIsStillOpen) {
  // The noisy configuration calms down only after 12 runs.
  write_reporter("vary", R"(time=100
[ $1 = old ] || time=80
[ "$*" != "new noisy" ] || [ $run -gt 12 ] || time=$((65 + run % 2 * 30))
echo iteration $time ms)");
  const Ran ran = bench({"./vary old {kind}", "./vary new {kind}", "--matrix", "kind=calm,noisy"},
                        ample_budget);
  EXPECT_EQ(comparison(ran, 0)["samples"], 13);
  EXPECT_GT(number(comparison(ran, 1), "samples"), 20);
  EXPECT_EQ(ran.json()["verdict"], "ship");
}

TEST_F(Rounds, GiveTheGeometricMeanAndTheWorstConfiguration) {
  const Ran ran = bench({"./takes 20", "./takes {time}", "--matrix", "time=4,25"});
  const Json overall = ran.json()["overall"][0];
  EXPECT_NEAR(number(overall, "speedup"), 2, 1e-9);
  EXPECT_NEAR(number(overall, "low"), 2, 1e-6);
  EXPECT_EQ(overall["worst"]["configuration"], "command/time=25");
  EXPECT_NEAR(number(overall["worst"], "speedup"), 0.8, 1e-9);
  EXPECT_EQ(ran.json()["verdict"], "hold");
}

TEST_F(Rounds, AreJudgedByTheMinimumEffect) {
  EXPECT_EQ(comparison(bench({"./takes 103", "./takes 100"}))["outcome"], "faster");
  EXPECT_EQ(comparison(bench({"./takes 103", "./takes 100", "--min-effect", "5%"}))["outcome"],
            "equivalent");
}

TEST_F(Rounds, EndAtACommandThatFails) {
  const Ran ran = pgo({"bench", "--json", "true", "sh -c 'echo broken >&2; exit 7'"});
  EXPECT_EQ(ran.status, 3);
  EXPECT_EQ(ran.error_code(), "workload-failed");
  EXPECT_THAT(ran.err, HasSubstr("status 7"));
}

TEST_F(Rounds, GiveNoVerdictOnWorkThatIsLeftInTheBackground) {
  // The one ends by itself, and the other has to be stopped.
  for (const char* command : {"sleep 0.4 &", "setsid sleep 60 &"}) {
    const Ran ran =
        pgo({"bench", "--json", "--budget", no_budget, "--shell", "sh", "true", command});
    EXPECT_EQ(ran.status, 3) << ran;
    EXPECT_EQ(ran.error_code(), "work-in-background");
    EXPECT_THAT(ran.err, HasSubstr(command));
  }
  bench({"--shell", "sh", "true", "sleep 0.01 & wait", "--setup", "sleep 60 &"});
}

TEST_F(Rounds, HaveASetUpAndTeardownAroundEachRunThatAreNotTimed) {
  // Memory shows whether they are counted, as a clock cannot on a busy machine.
  write_script("step",
               "echo $1 >> steps; [ $1 = run ] || dd if=/dev/zero of=/dev/null bs=40M count=1");
  const Ran ran = bench({"./step run", "--setup", "./step up", "--teardown", "./step down"});
  std::string expected;
  for (int round = 0; round < 5; ++round) expected += "up\nrun\ndown\n";
  EXPECT_EQ(read("steps"), expected);
  EXPECT_LT(number(metric(ran, "./step run", "peak memory"), "value"), 30 << 20);
}

TEST_F(Rounds, LeaveTheSetUpAndTeardownOutOfTheWallTime) {
  // However slow the machine, five runs and ten sleeps lie one after another within the whole.
  const Stopwatch clock;
  const Ran ran = bench({"true", "--setup", "sleep 0.1", "--teardown", "sleep 0.1"});
  EXPECT_LE(4 * number(times(ran, "true"), "mean"), clock.elapsed().count() - 1);
}

TEST_F(WarmUp, RunsAreKeptApartFromTheDistribution) {
  write_reporter("warm", "set -- 900 500 10 14 12 11; shift $run; echo iteration $1 ms");
  const Json result = times(bench({"./warm", "--warmup", "2"}), "./warm");
  EXPECT_EQ(result["cold"], Json({0.9, 0.5}));
  EXPECT_EQ(result["runs"], 4);
  EXPECT_EQ(result["outliers"], 0);
  for (const auto& [key, value] : {std::pair{"min", 0.01},
                                   {"p10", 0.0103},
                                   {"median", 0.0115},
                                   {"p90", 0.0134},
                                   {"mean", 0.01175},
                                   {"cv", 0.145347}}) {
    EXPECT_NEAR(number(result, key), value, 1e-6) << key;
  }
  const std::string report = must_pgo({"report"}).out;
  for (const char* part : {"p10", "p90", "CV", "outliers", "11.5 ms", "900 ms, 500 ms"})
    EXPECT_THAT(report, HasSubstr(part));
}

TEST_F(WarmUp, ThatLastsLongerThanPlannedDoesNotSkewTheResult) {
  write_reporter("warm", "echo iteration $((run < 3 ? 500 : 8)) ms");
  const Ran ran = bench({"./takes 10", "./warm", "--warmup", "0"}, ample_budget);
  EXPECT_EQ(times(ran, "./warm")["cold"], Json({0.5, 0.5, 0.5}));
  EXPECT_NEAR(number(times(ran, "./warm"), "mean"), 0.008, 1e-9);
  EXPECT_NEAR(number(comparison(ran), "low"), 1.25, 1e-6);
  EXPECT_THAT(times(ran, "./takes 10")["cold"], IsEmpty());
}

TEST_F(WarmUp, ASeriesThatDriftsIsFlagged) {
  write_reporter("step", "echo iteration $(($1 * (run < 5 ? 10 : 13))) ms");
  const Ran ran = bench({"./step 2", "./step 1"}, ample_budget);
  EXPECT_THAT(ran.finding_codes(), ElementsAre("drift"));
  EXPECT_NEAR(number(comparison(ran), "speedup"), 2, 1e-9);
}

TEST_F(WarmUp, ASeriesThatNeverSettlesIsFlagged) {
  write_reporter("climb", "echo iteration $(($1 * (10 + run))) ms");
  EXPECT_THAT(bench({"./climb 2", "./climb 1"}, ample_budget).finding_codes(),
              Contains("never-settles"));
}

TEST_F(Reports, GiveTheMedianIterationWithoutTheColdFirst) {
  write_reporter("loop", R"(printf 'iteration 2 s\r\n\niteration\t9000 us\n'
echo iteration 1e7 ns; echo iteration 50.5 ms)");
  const Ran ran = bench({"./loop"});
  EXPECT_NEAR(number(times(ran, "./loop"), "median"), 0.01, 1e-9);
  EXPECT_EQ(metric(ran, "./loop", "cold first iteration")["value"], 2);
}

TEST_F(Reports, ShowWhichPhaseAccountsForADifference) {
  write_reporter("job", R"(echo phase device 900 ms
for n in 1 2 3; do
  echo phase copy $1 ms; echo phase compute $2 ms; echo iteration $(($1 + $2)) ms
done)");
  const Ran ran = bench({"./job 10 20", "./job 1 19"});
  EXPECT_EQ(comparison(ran)["phase"]["name"], "copy");
  EXPECT_NEAR(number(comparison(ran)["phase"], "share"), 0.9, 1e-6);
  EXPECT_THAT(finding(ran, "phase"), HasSubstr("copy (90% of it)"));
  EXPECT_NEAR(number(metric(ran, "./job 1 19", "device"), "value"), 0.9, 1e-9);
}

TEST_F(Reports, AreNotComparedWithAnotherCommandsWallTime) {
  EXPECT_EQ(comparison(bench({"./takes 10", "true"}))["method"], "solo-wall");
}

TEST_F(Reports, ThatCannotBeReadAreQuoted) {
  write_reporter("say", "echo \"$1\"");
  for (const char* line : {"iteration 1,5 ms", "iteration 3", "iteration -1 s", "iteration nan s",
                           "phase two words 1 s", "metric batch 3 items", "hello"}) {
    const Ran ran = pgo({"bench", "--json", shell_line({"./say", line})});
    EXPECT_EQ(ran.status, 3) << line;
    EXPECT_EQ(ran.error_code(), "bad-report");
    EXPECT_THAT(ran.err, HasSubstr(line));
  }
}

TEST_F(Overlap, IsRefusedForAProgramThatSleeps) {
  const Ran ran = bench({"sleep 0.05", "sleep 0.050", "--overlap"});
  EXPECT_EQ(comparison(ran)["method"], "solo-wall");
  EXPECT_THAT(finding(ran, "overlap-not-used"), HasSubstr("it spends time waiting"));
}

TEST_F(Overlap, ThatIsGivenUpAtTheEndStillLeavesTheFewestRounds) {
  // With an argument, it takes far longer once it is confined to one core.
  write("spin.c", R"(#define _GNU_SOURCE
#include <sched.h>
#include <time.h>
int main(int argc, char** argv) {
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  while (clock() < CLOCKS_PER_SEC / (argc > 1 && CPU_COUNT(&cores) == 1 ? 10 : 50)) {}
})");
  must({"cc", "spin.c", "-o", "spin"});
  const Ran ran = bench({"./spin", "./spin slower", "--overlap"});
  const std::string mode = comparison(ran)["method"] == "shared-cpu" ? "shared" : "solo";
  const Ran rounds = must({"python3", "-c", R"(import sqlite3, sys
query = "SELECT count(*) FROM samples WHERE variant = './spin' AND mode = ?"
print(sqlite3.connect(".pgo/runs.db").execute(query, sys.argv[1:]).fetchone()[0]))",
                           mode});
  EXPECT_GE(std::stoi(rounds.out), 4) << ran;
}

TEST_F(Overlap, IsRefusedForAProgramWithTwoBusyThreads) {
  write("threads.c", R"(#include <pthread.h>
#include <time.h>
static void* spin(void* unused) {
  while (clock() < CLOCKS_PER_SEC / 20) {}
  return unused;
}
int main(void) {
  pthread_t other;
  pthread_create(&other, 0, spin, 0);
  spin(0);
  return pthread_join(other, 0);
})");
  must({"cc", "-pthread", "threads.c", "-o", "threads"});
  const Ran ran = bench({"./threads", "./threads again", "--overlap"});
  const auto stored = store::load_run(store::Workspace(root).database(), std::nullopt);
  if (std::ranges::none_of(stored.measurements.at(0).series.at(0).samples,
                           [](const Sample& each) { return each.cpu > 1.1 * each.wall; })) {
    GTEST_SKIP() << "the machine had no second core to spare";
  }
  EXPECT_EQ(comparison(ran)["method"], "solo-wall");
  EXPECT_THAT(finding(ran, "overlap-not-used"), HasSubstr("more than one core"));
}

TEST_F(Overlap, NeverDistortsAProgramsOwnTimings) {
  EXPECT_EQ(comparison(bench({"./takes 10", "./takes 8", "--overlap"}))["method"], "self-timed");
}

TEST_F(Overlap, IsRefusedForRunsThatWriteTheSameFile) {
  write_script("tool", "echo same > result");
  write("pgo.toml", R"(variant = { a.prebuilt = "tool", b.prebuilt = "tool" }
workload = [{ name = "w", command = ["{program}"], outputs = ["result"], overlap = true }]
)");
  EXPECT_THAT(finding(bench({}), "overlap-not-used"), HasSubstr("outside {scratch}"));
}

}  // namespace
}  // namespace pgokit::test
