// Which changes to an output show in its facts.
#include <random>

#include "bench/benchmark.hpp"
#include "bench/expected_outputs.hpp"

namespace pgokit::test {
namespace {

using Kind = runner::Output::Kind;

class OutputFacts : public Benchmark {
 protected:
  bench::Observation run_giving(const std::string& text, Kind kind = Kind::printed,
                                const std::vector<bench::Mask>& masks = {}) {
    write("output", text);
    const runner::Output output{kind, "output", root / "output"};
    return {{{output, ++runs_, bench::facts_of(output, masks, Seconds(0.1))}}};
  }

  bool differs(const std::vector<std::string>& baseline, const std::string& text,
               Kind kind = Kind::printed) {
    bench::ExpectedOutputs expected;
    for (const std::string& each : baseline) expected.learn(run_giving(each, kind));
    return !expected.differences(run_giving(text, kind)).empty();
  }

 private:
  uint64_t runs_ = 0;
};

TEST_F(OutputFacts, LeaveOutTheTimesThatARunCanHaveMeasured) {
  using Pairs = std::vector<std::pair<std::string, std::string>>;
  for (const auto& [before, after] :
       Pairs{{"parse 0.10 s", "parse 0.08 s"},
             {"Done in 1.1s.", "Done in 950ms."},
             {"parse  100 ms, 7 rows", "parse   80 ms, 7 rows"},
             {"real\t0m0.101s", "real\t0m0.080s"},
             {"0.10user 0:00.10elapsed", "0.08user 0:00.08elapsed"},
             {R"({"total_ms": 100})", R"({"total_ms": 80})"},
             {"Time (ms): 100", "Time (ms): 80"},
             {"elapsed: 0.1", "elapsed: 0.0"},
             {"81 MB/s", "inf MB/s"},
             {"done, 9 rows per second", "done, 11 rows per second"}}) {
    EXPECT_FALSE(differs({before}, after)) << before;
    EXPECT_TRUE(differs({before}, after, Kind::declared)) << before;
    EXPECT_TRUE(differs({before + " 41"}, after + " 42")) << before;
  }
  for (const auto& [before, after] : Pairs{{"delay 41 s", "delay 42 s"},
                                           {"delay 900 ms", "delay 0 ms"},
                                           {"wind 5 m/s", "wind 6 m/s"},
                                           {"real 0.1 imaginary 0", "real 0.2 imaginary 0"},
                                           {"user 41", "user 42"},
                                           {"took 5 ms: 41", "took 5 ms: 42"}}) {
    EXPECT_TRUE(differs({before}, after)) << before;
  }
}

TEST_F(OutputFacts, ShowAnyChangeToASteadyOutput) {
  std::mt19937 random(1);
  const std::string letters("abf019 .,:-\n\r\t\0", 15);
  for (int trial = 0; trial < 300; ++trial) {
    const auto letter = [&] { return letters[random() % (letters.size() - trial % 2)]; };
    std::string text(1 + random() % 200, ' ');
    std::ranges::generate(text, letter);
    std::string changed = text;
    changed.replace(random() % text.size(), random() % 2, random() % 2, letter());
    EXPECT_EQ(differs({text}, changed), text != changed) << testing::PrintToString(changed);
  }
}

TEST_F(OutputFacts, ShowOneWrongNumberInALongLogWithATimeOnEachLine) {
  std::mt19937 random(2);
  const auto log = [&](size_t wrong_line) {
    std::string text;
    for (size_t line = 0; line < 5000; ++line)
      text += fmt::format("[{}] row {} is {}\n", random(), line, line == wrong_line ? 0 : 7);
    return text;
  };
  const std::vector<std::string> baseline = {log(5000), log(5000)};
  EXPECT_FALSE(differs(baseline, log(5000)));
  for (int trial = 0; trial < 3; ++trial) EXPECT_TRUE(differs(baseline, log(random() % 5000)));
}

TEST_F(OutputFacts, AreFewWhateverTheOutputsSize) {
  std::mt19937 random(3);
  std::string text(1 << 20, ' ');
  std::ranges::generate(text, [&] { return "ghijklmn 1\n"[random() % 11]; });
  EXPECT_LT(run_giving(text).outputs[0].facts->size(), 11'000);
}

TEST_F(OutputFacts, AreTheSameWhereverPathsFallInTheBlocksThatAreRead) {
  const auto run_in = [&](const std::string& text, const std::string& folder) {
    return run_giving(replace_all(replace_all(text, "P", folder + "/program"), "F", folder),
                      Kind::printed, {{folder, "?"}, {"", "?"}, {folder + "/program", "?"}});
  };
  std::mt19937 random(4);
  for (int trial = 0; trial < 6; ++trial) {
    std::string text(trial % 2, '\0');
    const size_t size = random() % 300'000;
    while (text.size() < size) text += std::string(random() % 90, 'x') + "PF"[random() % 2];
    bench::ExpectedOutputs expected;
    expected.learn(run_in(text, "/a"));
    EXPECT_THAT(expected.differences(run_in(text, "/a/much/longer/folder")), IsEmpty());
    EXPECT_THAT(expected.differences(run_in(text + "x", "/a")), Not(IsEmpty()));
  }
}

}  // namespace
}  // namespace pgokit::test
