// Google Benchmark, criterion and hyperfine: running the real ones, and importing what they write.
#include "bench/benchmark.hpp"

namespace pgokit::test {
namespace {

// Each case states its own time, which a program named "fast" halves.
constexpr const char* google_cases = R"(#include <benchmark/benchmark.h>
#include <math.h>
#include <string.h>
static double scale = 1;
extern "C" __attribute__((noinline)) void in_quick() { asm volatile(""); }
extern "C" __attribute__((noinline)) void in_slow() { asm volatile(""); }
static void quick(benchmark::State& state, double time) {
  for (auto _ : state) {
    in_quick();
    state.SetIterationTime(scale * time);
  }
  state.counters["batch"] = 32;
  state.counters["undefined"] = NAN;
}
static void slow(benchmark::State& state) {
  static int runs = 0;
  for (auto _ : state) {
    in_slow();
    state.SetIterationTime(runs++ == 0 ? 50 : scale * 2);
  }
}
static void broken(benchmark::State& state) { state.SkipWithError("no device"); }
int main(int count, char** words) {
  if (strcmp(basename(words[0]), "fast") == 0) scale = 0.5;
  benchmark::RegisterBenchmark("a.c", quick, 0.001)->UseManualTime();
  benchmark::RegisterBenchmark("abc", quick, 0.002)->UseManualTime()->Unit(benchmark::kMicrosecond);
  benchmark::RegisterBenchmark("f<T*, [2]>(a+b|c?){1}^$\\", quick, 0.003)->UseManualTime();
  benchmark::RegisterBenchmark("slow", slow)->UseManualTime()->Unit(benchmark::kSecond);
  if (getenv("BROKEN")) benchmark::RegisterBenchmark("broken", broken);
  if (getenv("TERSE"))
    benchmark::RegisterBenchmark("terse", quick, 0.004)->UseManualTime()->Repetitions(3)->ReportAggregatesOnly();
  benchmark::Initialize(&count, words);
  if (benchmark::ReportUnrecognizedArguments(count, words)) return 1;
  benchmark::RunSpecifiedBenchmarks();
})";

constexpr const char* two_prebuilt = R"(variant = { old.prebuilt = "old", fast.prebuilt = "fast" }
[[workload]]
name = "w"
command = ["{program}"]
)";

class GoogleBenchmark : public Benchmark {
 protected:
  GoogleBenchmark() { write("src/cases.cpp", google_cases); }

  void build_both() const {
    must({"c++", "src/cases.cpp", "-lbenchmark", "-o", "old"});
    fs::copy_file(root / "old", root / "fast");
    write("pgo.toml", two_prebuilt);
  }
};

TEST_F(GoogleBenchmark, CasesAreListedAndTimedByTheirOwnClock) {
  build_both();
  const Ran ran = bench({});
  ASSERT_THAT(
      configuration_names(ran),
      ElementsAre("w/case=a.c/manual_time", "w/case=abc/manual_time",
                  "w/case=f<T*, [2]>(a+b|c?){1}^$\\/manual_time", "w/case=slow/manual_time"));
  // The slow case's first iteration, of 50 s, is all that the harness would run by itself.
  const std::vector<double> expected = {0.001, 0.002, 0.003, 2};
  for (size_t index = 0; index < expected.size(); ++index) {
    EXPECT_NEAR(number(times(ran, "old", index), "mean"), expected[index], 1e-9);
    EXPECT_NEAR(number(comparison(ran, index), "speedup"), 2, 1e-6);
    EXPECT_EQ(comparison(ran, index)["method"], "self-timed");
  }
  EXPECT_EQ(metric(ran, "old", "batch")["value"], 32);
  EXPECT_EQ(metric(ran, "old", "cold first iteration", 3)["value"], 50);
  EXPECT_THAT(ran.finding_codes(), Contains("output-not-compared"));

  const Ran unwarmed = bench({"--only", "*slow*", "--warmup", "0"});
  EXPECT_NEAR(number(times(unwarmed, "old"), "mean"), 2, 1e-9) << "a cold iteration was counted";

  const Ran broken = run({"pgo", "bench", "--json", "--only", "*broken"}, {{"BROKEN", "1"}});
  EXPECT_EQ(broken.error_code(), "workload-failed");
  EXPECT_THAT(broken.err, HasSubstr("w/case=broken"));
}

TEST_F(GoogleBenchmark, ACaseThatReportsOnlyAggregatesIsTimedByItsMedian) {
  build_both();
  const Ran ran =
      must({"pgo", "bench", "--json", "--only", "*terse*", "--budget", "1us"}, {{"TERSE", "1"}});
  EXPECT_NEAR(number(times(ran, "old"), "mean"), 0.004, 1e-9);
}

TEST_F(GoogleBenchmark, CasesAreTrainedOn) {
  write("pgo.toml", R"(source = "src"
build = { command = "c++ -O1 cases.cpp -lbenchmark -o cases", program = "cases" }
workload = [{ name = "w", command = ["{program}"] }]
)");
  must_pgo({"train"});
  EXPECT_GT(stored_count("in_quick"), 0U);
  EXPECT_GT(stored_count("in_slow"), 0U);
  const Json manifest = Json::parse(read("profiles/manifest.json"));
  ASSERT_EQ(manifest["configurations"].size(), 4U);
  EXPECT_EQ(manifest["configurations"][0]["name"], "w/case=a.c/manual_time");
}

TEST_F(GoogleBenchmark, ResultsAreImported) {
  build_both();
  for (const std::string name : {"old", "fast"}) {
    must({"./" + name, "--benchmark_repetitions=4", "--benchmark_out=" + name + ".json"},
         {{"BROKEN", "1"}});
  }
  const Ran ran = must_pgo({"import", "old.json", "fast.json", "--json"});
  ASSERT_EQ(configuration_names(ran).size(), 4U);
  EXPECT_EQ(times(ran, "old.json", 1)["runs"], 4);
  EXPECT_NEAR(number(times(ran, "old.json", 1), "mean"), 0.002, 1e-9);
  EXPECT_EQ(times(ran, "old.json", 3)["cold"], Json::array({50}));
  EXPECT_NEAR(number(ran.json()["overall"][0], "speedup"), 2, 1e-6);
  EXPECT_EQ(comparison(ran)["method"], "unpaired");
  EXPECT_THAT(ran.finding_codes(), Contains("unpaired"));

  must({"./old", "--benchmark_repetitions=2", "--benchmark_report_aggregates_only=true",
        "--benchmark_out=means.json"});
  EXPECT_EQ(pgo({"import", "means.json", "--json"}).error_code(), "bad-results");
}

using Criterion = Benchmark;

TEST_F(Criterion, CasesAreTimedByTheirOwnClockAndImported) {
  const fs::path crates = "/usr/share/cargo/registry";
  if (shell("command -v cargo && ls -d " + crates.string() + "/criterion-0.*").status != 0) {
    GTEST_SKIP() << "needs cargo and librust-criterion-dev";
  }
  write("Cargo.toml", R"(package = { name = "cases", version = "0.1.0", edition = "2021" }
dependencies.criterion = { version = "*", default-features = false }
profile.dev.debug = false
)");
  write(".cargo/config.toml", fmt::format(R"(source.crates-io.replace-with = "system"
source.system.directory = "{}"
)",
                                          crates.string()));
  // criterion warms up by the real clock, so the case also sleeps.
  write("src/main.rs", R"rust(use criterion::{criterion_group, criterion_main, Criterion};
use std::time::Duration;
fn cases(criterion: &mut Criterion) {
    let millis = if std::env::args().next().unwrap().ends_with("fast") { 5 } else { 10 };
    if std::env::var("LONG").is_ok() {
        for millis in [20, 30] {
            criterion.bench_function(&format!("{}{}", "x".repeat(100), millis), |bencher| {
                bencher.iter_custom(|count| {
                    std::thread::sleep(Duration::from_millis(count * 10));
                    Duration::from_millis(count * millis)
                })
            });
        }
    }
    criterion.bench_function("sum (a+b) [2]", |bencher| {
        bencher.iter_custom(|count| {
            std::thread::sleep(Duration::from_millis(count * 10));
            Duration::from_millis(count * millis)
        })
    });
}
criterion_group!(group, cases);
criterion_main!(group);
)rust");
  must({"cargo", "build", "--offline", "--target-dir", "target"});
  for (const char* name : {"old", "fast"}) fs::copy_file(root / "target/debug/cases", root / name);
  write("pgo.toml", two_prebuilt);

  const Ran ran = bench({"--warmup", "0"});
  EXPECT_THAT(configuration_names(ran), ElementsAre("w/case=sum (a+b) [2]"));
  EXPECT_NEAR(number(times(ran, "old"), "median"), 0.01, 1e-9);
  EXPECT_NEAR(number(comparison(ran), "speedup"), 2, 1e-6);
  EXPECT_EQ(comparison(ran)["method"], "self-timed");

  // Names that criterion lists alike, but for a number.
  const Ran second =
      must({"pgo", "bench", "--json", "--only", "*#2", "--budget", "1us", "--warmup", "0"},
           {{"LONG", "1"}});
  EXPECT_NEAR(number(times(second, "old"), "median"), 0.03, 1e-9);

  for (const std::string name : {"old", "fast"}) {
    must({"./" + name, "--bench", "--noplot", "--warm-up-time", "1", "--measurement-time", "1",
          "--sample-size", "10", "--nresamples", "1001", "--save-baseline", name},
         {{"CRITERION_HOME", root / "results"}});
  }
  const Ran imported = must_pgo({"import", "results", "--json"});
  EXPECT_THAT(configuration_names(imported), ElementsAre("sum (a+b) [2]"));
  EXPECT_EQ(comparison(imported)["baseline"], "old");
  EXPECT_EQ(comparison(imported)["method"], "unpaired");
  EXPECT_NEAR(number(comparison(imported), "speedup"), 2, 1e-6);
  EXPECT_EQ(times(imported, "fast")["runs"], 10);
}

class Hyperfine : public Benchmark {
 protected:
  Json record(const std::string& file, Command arguments) const {
    arguments.insert(arguments.begin(), {"hyperfine", "-N", "--runs", "5", "--export-json", file});
    must(arguments);
    return Json::parse(read(file)).at("results");
  }
};

TEST_F(Hyperfine, TheCommandsOfOneFileAreCompared) {
  const Json results = record("both.json", {"true", "sleep 0.001"});
  const Ran ran = must_pgo({"import", "both.json", "--json"});
  for (const Json& result : results) {
    const Json imported = times(ran, result["command"]);
    EXPECT_EQ(imported["runs"], 5);
    for (const char* key : {"min", "median", "mean"})
      EXPECT_NEAR(number(imported, key), number(result, key), 1e-12) << key;
  }
  EXPECT_EQ(comparison(ran)["baseline"], "true");
  EXPECT_EQ(comparison(ran)["method"], "unpaired");
  EXPECT_EQ(ran.json()["verdict"], "inconclusive");
  EXPECT_EQ(must_pgo({"report", "--json"}).json(), ran.json());
}

TEST_F(Hyperfine, SeveralFilesAreComparedCommandByCommand) {
  record("before.json", {"true a", "true b"});
  const Json after = record("after.json", {"true c", "true a"});
  const Ran ran = must_pgo({"import", "before.json", "after.json", "--json"});
  ASSERT_EQ(ran.json()["comparisons"].size(), 1U);
  EXPECT_EQ(comparison(ran)["configuration"], "true a");
  EXPECT_NEAR(number(times(ran, "after.json"), "mean"), number(after[1], "mean"), 1e-12);
  EXPECT_THAT(finding(ran, "unmatched"), HasSubstr("true b, true c"));
}

TEST_F(Hyperfine, ACommandThatIsTimedTwiceIsStillOneSeriesAFile) {
  for (const char* file : {"before.json", "after.json"}) record(file, {"true", "true"});
  const Ran ran = must_pgo({"import", "before.json", "after.json", "--json"});
  EXPECT_EQ(comparison(ran)["variant"], "after.json");
  EXPECT_EQ(must_pgo({"report", "--json"}).json()["comparisons"], ran.json()["comparisons"]);
}

TEST_F(Hyperfine, RunsThatFailedDoNotPassForGoodOnes) {
  record("failed.json", {"--ignore-failure", "true", "false"});
  const Ran ran = pgo({"import", "failed.json"});
  EXPECT_THAT(ran.out + ran.err, testing::ContainsRegex("exit|failed run|runs? failed")) << ran;
}

TEST_F(Hyperfine, OtherFilesAreRefusedByName) {
  record("whole.json", {"true", "--export-csv", "table.csv"});
  write("cut.json", read("whole.json").substr(0, 100));
  write("empty.json", "");
  write("list.json", "[1]");
  write("none.json", R"({"results": []})");
  write("negative.json", R"({"results": [{"command": "a", "times": [-1, 1]}]})");
  fs::create_directory(root / "folder");
  for (const char* file : {"table.csv", "cut.json", "empty.json", "list.json", "none.json",
                           "negative.json", "missing.json", "folder"}) {
    const Ran ran = pgo({"import", file, "--json"});
    EXPECT_EQ(ran.status, 2) << file;
    EXPECT_EQ(ran.error_code(), "bad-results") << file;
    EXPECT_THAT(ran.err, HasSubstr(file));
  }
}

}  // namespace
}  // namespace pgokit::test
