// How configurations are chosen for training and weighed in the merged profile.
#include <set>

#include "loop/loop.hpp"

namespace pgokit::test {
namespace {

class Weights : public Loop {
 protected:
  void train_long_and_short(const std::string& settings, const std::string& weight) const {
    write_tiny(settings + R"(
[[workload]]
name = "long"
command = ["{program}", "add", "1000000"]
[[workload]]
name = "short"
command = ["{program}", "mix", "1000"]
weight = )" + weight);
    must_pgo({"train"});
  }

  double short_over_long() const {
    return static_cast<double>(stored_count("mix")) / static_cast<double>(stored_count("add"));
  }

  // Trains on add alone. Says whether the compiler then takes mix_many for cold.
  bool untrained_code_is_cold(const std::string& settings) const {
    write_tiny(settings + add_workload);
    replace_in("pgo.toml", R"(["cc", "-O2", "main.c", "-o", "tiny"])",
               "['sh', '-c', 'cc -O2 -S main.c && cc -O2 main.c -o tiny']");
    must_pgo({"train"});
    must_pgo({"build"});
    const std::string assembly = read(".pgo/build/pgo/main.s");
    const size_t function = assembly.find("\nmix_many:");
    const size_t section = assembly.rfind(".text", function);
    return assembly.substr(section).starts_with(".text.unlikely");
  }
};

TEST_F(Weights, LongRunDoesNotDrownAShortOne) {
  train_long_and_short("[train]\nnormalize = true", "1");
  EXPECT_NEAR(short_over_long(), 1, 0.03);
}

TEST_F(Weights, WeightIsAShare) {
  train_long_and_short("[train]\nnormalize = true", "3");
  EXPECT_NEAR(short_over_long(), 3, 0.1);
  EXPECT_NEAR(entry(manifest()["configurations"], "name", "short")["share"].get<double>(), 0.75,
              0.01);
  train_long_and_short("[train]\nnormalize = true", "0.25");
  EXPECT_NEAR(short_over_long(), 0.25, 0.01);
}

TEST_F(Weights, PlainSumOnRequest) {
  train_long_and_short("[train]\nnormalize = false", "2");
  EXPECT_EQ(stored_count("add"), 1'000'000);
  EXPECT_EQ(stored_count("mix"), 2000);
}

TEST_F(Weights, UntrainedCodeIsProtectedFromBeingCold) {
  EXPECT_FALSE(untrained_code_is_cold("[train]\nprotect_untrained = true\n"));
  EXPECT_TRUE(untrained_code_is_cold("[train]\nprotect_untrained = false\n"));
}

using Matrices = Loop;

TEST_F(Matrices, PairwiseCoverTrainsEveryAllowedPair) {
  write_tiny(R"([[workload]]
name = "job"
command = ["./job.sh", "{program}", "add", "10", "a{a} b{b} c{c} d{d}"]
matrix = { a = [1, 2, 3], b = [1, 2, 3], c = [1, 2, 3], d = [1, 2, 3] }
exclude = [{ a = 1, b = 1 }]
cover = "pairwise"
)");
  write_job("echo $4 >> runs");
  EXPECT_THAT(column(result_of({"train"})["findings"], "code"), Contains("pairwise-training"));
  const std::string text = read("runs");
  const auto runs = split(text, "\n");
  std::set<std::pair<std::string_view, std::string_view>> pairs;
  for (const std::string_view line : runs) {
    const auto values = split(line, " ");
    for (size_t second = 0; second < values.size(); ++second) {
      for (size_t first = 0; first < second; ++first) pairs.emplace(values[first], values[second]);
    }
  }
  EXPECT_EQ(pairs.size(), 6 * 9 - 1);
  EXPECT_FALSE(pairs.contains({"a1", "b1"}));
  EXPECT_LE(runs.size(), 15);
}

TEST_F(Matrices, LargeOneIsCoveredUnlessToldOtherwise) {
  const std::string workload = add_workload + R"([workload.matrix]
a = [1, 2, 3, 4, 5, 6, 7]
b = [1, 2, 3, 4, 5, 6, 7]
c = [1, 2, 3, 4, 5, 6, 7]
)";
  const auto trained = [&] {
    const Json all = result_of({"plan"})["configurations"];
    EXPECT_EQ(all.size(), 343);
    return std::ranges::count_if(all, [](const Json& each) { return each["trained"] == true; });
  };
  write_tiny(workload);
  EXPECT_THAT(trained(), testing::AllOf(testing::Ge(49), testing::Le(80)));
  replace_in("pgo.toml", "[workload.matrix]", "cover = 'full'\n[workload.matrix]");
  EXPECT_EQ(trained(), 343);
}

TEST_F(Matrices, SmallestSetHasOneOfEachKind) {
  write_tiny(R"([[workload]]
name = "job"
command = ["{program}", "{mode}", "{n}"]
matrix = { mode = ["add", "mix"], n = [1000, 2000, 3000] }
)");
  const std::string advice =
      entry(result_of({"train"})["findings"], "code", "smaller-training-set")["message"];
  EXPECT_THAT(advice, testing::ContainsRegex(": job/mode=add,n=[0-9]+ job/mode=mix,n=[0-9]+$"));
}

}  // namespace
}  // namespace pgokit::test
