// What untrained work can expect: cross-validation and coverage.
#include "loop/loop.hpp"

namespace pgokit::test {
namespace {

class Crossval : public Loop {
 protected:
  // Any profile doubles the speed, except that mix halves it when it was not trained on.
  void SetUp() override {
    write_tiny(R"([[workload]]
name = "job"
command = ["./job.sh", "{program}", "{mode}", "{n}"]
matrix = { mode = ["add", "mix"], size = ["s", "l"] }
train = { n = 1000 }
eval = { n = 2000 }
)");
    write_job(R"(case $variant:$2 in
  release:*) report 10;;
  *only-1:mix | *without-2:mix) report 20;;
  *) report 5;;
esac)");
  }
};

TEST_F(Crossval, NamesWhatTrainingCannotDoWithout) {
  const Ran ran = briefly({"crossval", "--by", "mode", "--json"});
  ASSERT_EQ(ran.status, 0) << ran;
  const Json result = ran.json();
  const auto speedups = [](const Json& row) {
    return map_to_vector(row, [](const Json& cell) { return cell["speedup"].get<float>(); });
  };
  EXPECT_EQ(result["groups"], Json::array({"mode=add", "mode=mix"}));
  EXPECT_THAT(speedups(result["train_on_one"][0]), ElementsAre(2, 0.5));
  EXPECT_THAT(speedups(result["train_on_one"][1]), ElementsAre(2, 2));
  EXPECT_THAT(speedups(result["leave_one_out"]), ElementsAre(2, 0.5));
  EXPECT_THAT(speedups(result["train_on_all"]), ElementsAre(2, 2));
  EXPECT_NEAR(result["overlap"][0][0].get<double>(), 1, 0.001);
  EXPECT_NEAR(result["overlap"][0][1].get<double>(), 0, 0.01);
  EXPECT_EQ(result["add_to_training"], Json::array({"mode=mix"}));
  EXPECT_THAT(result["expectation"].get<std::string>(), HasSubstr("at worst 0.50× (mode=mix)"));
  EXPECT_THAT(ran.err, testing::StartsWith("Cross-validating 2 groups takes 7 builds"));
  EXPECT_EQ(std::distance(fs::directory_iterator(root / ".pgo/build"), {}), 7);
  EXPECT_FALSE(fs::exists(root / "profiles"));

  Json stored = result_of({"report"});
  stored["builds"] = 7;
  EXPECT_EQ(stored, result);
}

TEST_F(Crossval, TableShowsSpeedBesideOverlap) {
  const Ran ran = briefly({"crossval", "--by", "mode", "--mode", "train-on-one"});
  EXPECT_THAT(ran.out, testing::ContainsRegex(R"(mode=add +2.00 \(100%\) +0.50! \(0%\))")) << ran;
}

TEST_F(Crossval, LeaveOneOutAlone) {
  write_job("report 10");
  const Json result = result_of({"crossval", "--by", "size", "--mode", "leave-one-out"});
  EXPECT_EQ(result["train_on_one"].size(), 0);
  EXPECT_THAT(column(result["leave_one_out"], "outcome"), ElementsAre("equivalent", "equivalent"));
  EXPECT_NEAR(result["overlap"][0][1].get<double>(), 1, 0.001);
  EXPECT_EQ(result["add_to_training"].size(), 0);
}

TEST_F(Crossval, DryRunStatesTheBuildsAndMakesNone) {
  const Ran ran = must_pgo({"crossval", "--dry-run"});
  EXPECT_THAT(ran.out + ran.err, HasSubstr("4 groups takes 11 builds"));
  EXPECT_FALSE(fs::exists(root / ".pgo/build"));
}

TEST_F(Crossval, NeedsAKnownAxisAndTwoGroups) {
  EXPECT_THAT(expect_error({"crossval", "--by", "mod"}, 2, "bad-usage").err, HasSubstr("'mode'"));
  EXPECT_THAT(expect_error({"crossval", "--by", "workload"}, 2, "bad-usage").err,
              HasSubstr("two groups"));
}

using UntrainedCode = Loop;

TEST_F(UntrainedCode, IsMeasuredForEachTimedConfiguration) {
  write_tiny(R"([[workload]]
name = "job"
command = ["{program}", "{mode}", "{n}"]
train = { mode = "add", n = 1000 }
eval = { mode = ["add", "mix"], n = 2000 }
)");
  const Json result = result_of({"run"});
  const Json reached = entry(result["configurations"], "name", "job/mode=add")["coverage"];
  const Json missed = entry(result["configurations"], "name", "job/mode=mix")["coverage"];
  EXPECT_EQ(reached["untrained_share"], 0);
  EXPECT_NEAR(missed["untrained_share"].get<double>(), 1, 0.01);
  EXPECT_THAT(column(missed["functions"], "name"),
              testing::IsSupersetOf({"mix_many", "mix [main.c]"}));
  EXPECT_THAT(entry(result["findings"], "code", "untrained-code")["message"].get<std::string>(),
              HasSubstr("100% of job/mode=mix"));
  EXPECT_EQ(stored_count("mix"), 0);
}

TEST_F(UntrainedCode, IncludesBranchesOfTrainedFunctions) {
  write_c_project(R"(volatile int sink, other;
int main(int argc, char** argv) {
  for (volatile int turn = 0; turn < 1000; ++turn) ++sink;
  if (argv[1][0] == 'b') for (volatile int turn = 0; turn < 3000; ++turn) ++other;
})",
                  R"([[workload]]
name = "job"
command = ["{program}", "{way}"]
train = { way = "a" }
eval = { way = "b" }
)");
  const Json coverage = result_of({"run"})["configurations"][0]["coverage"];
  EXPECT_NEAR(coverage["untrained_share"].get<double>(), 0.75, 0.01);
}

}  // namespace
}  // namespace pgokit::test
