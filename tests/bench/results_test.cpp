// What a benchmark gives beside time: costs, sweeps, a gate and a history.
#include <sys/utsname.h>

#include "bench/benchmark.hpp"

namespace pgokit::test {
namespace {

using Costs = Benchmark;
using History = Benchmark;

TEST_F(Costs, PeakMemoryIsThatOfEachRunAndNotTheLaunchers) {
  write("touch.c", R"(#include <stdlib.h>
int main(int count, char** words) {
  long size = atol(words[1]) << 20;
  volatile char* bytes = malloc(size);
  for (long at = 0; at < size; at += 4096) bytes[at] = 1;
})");
  must({"cc", "touch.c", "-o", "touch"});
  const Ran ran = bench({"./touch 0", "./touch 40"});
  EXPECT_LT(number(metric(ran, "./touch 0", "peak memory"), "value"), 3 << 20);
  EXPECT_NEAR(number(metric(ran, "./touch 40", "peak memory"), "value"), 41 << 20, 3 << 20);
  EXPECT_THAT(finding(ran, "metric-moved"), HasSubstr("peak memory +"));
  EXPECT_EQ(ran.json()["variants"]["./touch 0"]["bytes"], fs::file_size(root / "touch"));
}

TEST_F(Costs, CpuTimeIsThatOfTheWholeProcessTree) {
  write("spin.c", "#include <time.h>\nint main(void) { while (clock() < CLOCKS_PER_SEC / 50) {} }");
  must({"cc", "spin.c", "-o", "spin"});
  // A child, a grandchild, and an orphan: each uses at least 20 ms.
  write_script("tree", "./spin; sh -c './spin; :'; (./spin &) | cat");
  EXPECT_GE(number(metric(bench({"./tree"}), "./tree", "CPU time"), "value"), 0.0599);
}

TEST_F(Costs, ThroughputCountsItemsOrTheBytesOfAFile) {
  const Json items = metric(bench({"./takes 10", "--items", "500"}), "./takes 10", "throughput");
  EXPECT_NEAR(number(items, "value"), 50'000, 1e-6);
  EXPECT_EQ(items["unit"], "items/s");
  EXPECT_EQ(items["better"], "higher");
  write("data", std::string(2000, 'x'));
  const Json bytes = metric(bench({"./takes 10", "--items", "data"}), "./takes 10", "throughput");
  EXPECT_NEAR(number(bytes, "value"), 200'000, 1e-6);
  EXPECT_THAT(must_pgo({"report"}).out, HasSubstr("200 kB/s"));
}

TEST_F(Costs, BadItemsAreRefusedBeforeTheBudgetIsSpent) {
  write_script("note", "echo ran >> runs");
  write("runs", "");
  EXPECT_EQ(pgo({"bench", "./note", "--items", "typo", "--budget", no_budget}).status, 2);
  EXPECT_LE(lines("runs").size(), 1U);
}

TEST_F(Costs, AReportedMetricHasAUnitAndADirection) {
  write_reporter("serve", "echo iteration 10 ms; echo metric batch_size $1 requests higher");
  const Ran ran = bench({"./serve 32", "./serve 8"});
  const Json batch = metric(ran, "./serve 8", "batch_size");
  EXPECT_EQ(batch["value"], 8);
  EXPECT_EQ(batch["unit"], "requests");
  EXPECT_EQ(batch["better"], "higher");
  EXPECT_THAT(finding(ran, "metric-moved"), HasSubstr("batch_size -75% (worse) in ./serve 8"));
}

class Sweeps : public Benchmark {
 protected:
  Sweeps() { write_reporter("line", "echo iteration $(($1 + $2 * $3)) us"); }

  Json fits(const char* sizes) const {
    return bench({"./line 10 2 {n}", "./line 510 1 {n}", "--sweep", sizes})
        .json()
        .at("sweeps")
        .at(0)
        .at("fits");
  }
};

TEST_F(Sweeps, GiveFixedCostCostPerItemAndTheCrossover) {
  const Json found = fits("n=1000,10,100");
  EXPECT_NEAR(number(found[0], "fixed"), 10e-6, 1e-12);
  EXPECT_NEAR(number(found[0], "per_item"), 2e-6, 1e-12);
  EXPECT_NEAR(number(found[1], "fixed"), 510e-6, 1e-12);
  EXPECT_NEAR(number(found[1], "per_item"), 1e-6, 1e-12);
  EXPECT_NEAR(number(found[1], "crossover"), 500, 1e-6);
  EXPECT_THAT(must_pgo({"report"}).out, HasSubstr("n = 500"));
}

TEST_F(Sweeps, SayWhenThereIsNoCrossoverInTheRange) {
  const Json found = fits("n=0,100");
  EXPECT_TRUE(found[1]["crossover"].is_null());
  EXPECT_EQ(found[1]["summary"],
            "./line 510 1 {n} never overtakes ./line 10 2 {n} from n = 0 to 100.");
}

TEST_F(Sweeps, WorkOverAProjectsAxis) {
  write_script("old", "exec ./line 10 2 $1");
  write_script("new", "exec ./line 510 1 $1");
  write("pgo.toml", R"(variant = { old.prebuilt = "old", new.prebuilt = "new" }
workload = [{ name = "w", command = "{program} {n}", matrix.n = [10, 1_000], sweep = "n", check = "true" }]
)");
  const Ran ran = bench({});
  EXPECT_NEAR(number(ran.json()["sweeps"][0]["fits"][1], "crossover"), 500, 1e-6);
  EXPECT_NEAR(number(metric(ran, "old", "throughput"), "value"), 10 / 30e-6, 1e-3);
}

TEST_F(Sweeps, NeedSeveralNumbersThatACommandUses) {
  for (const char* axis : {"n=10", "n=1k,2k", "n=1,1", "n", "m=1,2"})
    EXPECT_EQ(pgo({"bench", "./takes {n}", "--sweep", axis}).status, 2) << axis;
}

TEST_F(History, TheGateOpensOnlyToShip) {
  for (const auto& [command, status] :
       {std::pair{"./takes 8", 0}, {"./takes 10.0", 1}, {"./takes 12", 1}}) {
    const Ran ran =
        pgo({"bench", "./takes 10", command, "--gate", "--json", "--budget", no_budget});
    EXPECT_EQ(ran.status, status) << ran;
    EXPECT_EQ(ran.json()["verdict"], status == 0 ? "ship" : "hold");
    EXPECT_EQ(pgo({"report", "--gate"}).status, status);
    EXPECT_EQ(pgo({"report"}).status, 0);
  }
}

TEST_F(History, AStoredRunIsReportedAsItFirstWas) {
  const Ran first = bench({"true", "./takes 8"});
  const Ran second = bench({"./takes 10", "./takes 5"});
  EXPECT_EQ(must_pgo({"report", "1", "--json"}).json(), first.json());
  EXPECT_EQ(must_pgo({"report", "--json"}).json(), second.json());
  EXPECT_EQ(must_pgo({"report", "--format", "markdown", "--output", "speed.md"}).out, "");
  EXPECT_THAT(read("speed.md"), HasSubstr("2.000×"));
  EXPECT_EQ(pgo({"report", "3", "--json"}).error_code(), "no-run");
}

TEST_F(History, KeepsTheMachineCompilerAndCommit) {
  write_c_project("int main(void) {}", R"([variant.other]
flags = ["-O1"]
[[workload]]
name = "w"
command = ["{program}"]
)");
  must({"sh", "-c",
        "git init -q && git add src && git -c user.name=test -c user.email=test@example.org "
        "-c commit.gpgsign=false commit -qm first"});
  const std::string commit = must({"git", "rev-parse", "HEAD"}).out.substr(0, 12);
  bench({"--seed", "42"});
  write("src/main.c", "int main(void) { return 0; }");
  bench({"true"});

  const Json runs = must_pgo({"history", "--json"}).json()["runs"];
  ASSERT_EQ(runs.size(), 2U);
  EXPECT_EQ(runs[0]["commit"], commit + "-dirty");
  EXPECT_EQ(runs[1]["commit"], commit);
  EXPECT_EQ(runs[1]["seed"], 42);
  EXPECT_THAT(runs[1]["compiler"].get<std::string>(), testing::ContainsRegex("[0-9]+\\.[0-9]+"));

  utsname system{};
  ::uname(&system);
  const Json& machine = runs[1]["machine"];
  EXPECT_THAT(machine["system"].get<std::string>(), HasSubstr(system.release));
  EXPECT_EQ(machine["cores"], std::stoi(must({"nproc"}).out));
  EXPECT_NE(machine["cpu"], "");
  EXPECT_GE(number(machine, "load"), 0);
  EXPECT_EQ(machine["governor"],
            replace_all(shell("cat /sys/devices/system/cpu/cpu0/cpufreq/scaling_governor").out,
                        "\n", ""));
}

TEST_F(History, ComparesTwoRunsAsUnpaired) {
  EXPECT_THAT(must_pgo({"history"}).out, HasSubstr("No run is stored"));
  for (const char* time : {"10", "8"}) {
    write_reporter("tool", fmt::format("echo iteration {} ms", time));
    bench({"./tool"});
  }
  const Ran ran = must_pgo({"history", "1", "2", "--json"});
  EXPECT_NEAR(number(comparison(ran), "speedup"), 1.25, 1e-9);
  EXPECT_EQ(comparison(ran)["baseline"], "run 1");
  EXPECT_EQ(comparison(ran)["method"], "unpaired");
  EXPECT_THAT(ran.finding_codes(), Contains("unpaired"));

  bench({"true"});
  EXPECT_EQ(pgo({"history", "1", "3", "--json"}).error_code(), "nothing-in-common");
}

}  // namespace
}  // namespace pgokit::test
