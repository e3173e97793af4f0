// plan, doctor, clean, --help and progress.
#include "loop/loop.hpp"

namespace pgokit::test {
namespace {

using Commands = Loop;

TEST_F(Commands, PlanListsConfigurationsAndWritesNothing) {
  write_tiny(add_workload + R"(
[[workload]]
name = "warm"
command = ["{program}", "{mode}", "{n}"]
matrix = { mode = ["add", "mix"] }
train = { n = 5 }
)");
  EXPECT_EQ(result_of({"plan"})["configurations"], Json::parse(R"([
    {"name": "job", "trained": true, "timed": true, "held_out": true},
    {"name": "warm/mode=add", "trained": true, "timed": false, "held_out": false},
    {"name": "warm/mode=mix", "trained": true, "timed": false, "held_out": false}])"));
  EXPECT_THAT(column(result_of({"plan", "--only", "*=mix"})["configurations"], "name"),
              ElementsAre("warm/mode=mix"));
  EXPECT_EQ(must({"ls", "-A"}).out, "pgo.toml\nsrc\n");
}

TEST_F(Commands, PlanSaysWhyABuildWouldRerun) {
  const auto reason = [&] {
    return entry(result_of({"plan"})["steps"], "step", "build instrumented")["reason"]
        .get<std::string>();
  };
  write_tiny();
  EXPECT_THAT(reason(), HasSubstr("has not been built"));
  must_pgo({"train"});
  EXPECT_EQ(reason(), "only what changed");
  replace_in("pgo.toml", "-O2", "-O3");
  EXPECT_THAT(reason(), HasSubstr("the build settings changed"));
}

TEST_F(Commands, DoctorNeedsNoProject) {
  const Json result = result_of({"doctor"});
  EXPECT_EQ(result["ok"], true);
  EXPECT_THAT(column(result["checks"], "subject"),
              testing::IsSupersetOf({"compiler", "profile tools", "profile runtime", "cmake"}));
  EXPECT_TRUE(fs::is_empty(root));
}

TEST_F(Commands, DoctorNamesAMissingCompilerAndItsRemedy) {
  write_tiny("cc = 'clang-99'\n" + add_workload);
  const Ran ran = pgo({"doctor", "--json"});
  EXPECT_EQ(ran.status, 3);
  const Json compiler = entry(ran.json()["checks"], "subject", "compiler");
  EXPECT_EQ(compiler["ok"], false);
  EXPECT_THAT(compiler["detail"].get<std::string>(), HasSubstr("clang-99"));
  EXPECT_THAT(compiler["remedy"].get<std::string>(), HasSubstr("apt install"));
}

TEST_F(Commands, CleanKeepsProfilesAndPastRuns) {
  write_tiny();
  const Json run = result_of({"run"});
  const std::string stored = stored_files();
  EXPECT_GT(result_of({"clean"})["freed_bytes"], 0);
  EXPECT_FALSE(fs::exists(root / ".pgo/build"));
  EXPECT_EQ(result_of({"clean"})["freed_bytes"], 0);
  EXPECT_EQ(result_of({"report"}), run);
  must_pgo({"clean", "--history"});
  EXPECT_EQ(result_of({"history"})["runs"].size(), 0);
  EXPECT_EQ(stored_files(), stored);
  EXPECT_EQ(result_of({"check"})["share"], 1);
}

TEST_F(Commands, EveryCommandHasHelpWithExamples) {
  const std::string overview = must_pgo({"--help"}).out;
  EXPECT_THAT(overview, HasSubstr("Exit status"));
  for (const std::string name : {"run", "train", "build", "bench", "report", "plan", "doctor",
                                 "clean", "check", "crossval", "inspect"}) {
    EXPECT_THAT(overview, HasSubstr("  " + name + " "));
    EXPECT_THAT(must_pgo({name, "--help"}).out,
                testing::ContainsRegex("Examples:\n +pgo[ -]" + name));
  }
  EXPECT_EQ(must({"pgo-train", "--help"}).out, must_pgo({"train", "--help"}).out);
  EXPECT_THAT(must({"pgo-build", "--version"}).out, testing::StartsWith("pgokit "));
}

TEST_F(Commands, ProgressIsPlainLinesInALog) {
  write_tiny();
  const Ran ran = must_pgo({"train"});
  EXPECT_THAT(ran.err, HasSubstr("Building instrumented\n"));
  EXPECT_THAT(ran.err, HasSubstr("Training on 1 configuration\n"));
  EXPECT_EQ((ran.out + ran.err).find_first_of("\r\033"), std::string::npos);
}

TEST_F(Commands, ProgressOnATerminalHasCountsAndTimeLeft) {
  write_tiny(R"([[workload]]
name = "job"
command = ["./job.sh", "{program}", "{mode}"]
matrix = { mode = ["add", "mix"] }
timeout = "60s"
)");
  // The second run lasts until the screen shows that the first is done.
  write_job("[ $2 = add ] || until grep -q 1/2 screen; do sleep 0.05; done");
  const Ran ran = must({"script", "-qefc", "pgo-train --json > result", "screen"},
                       {{"TERM", "xterm"}, {"SHELL", "/bin/sh"}});
  EXPECT_THAT(ran.out, testing::ContainsRegex("Training on 2 configurations: 1/2, [0-9]+ s left"));
  EXPECT_THAT(ran.out, HasSubstr("\r\033[K"));
  EXPECT_TRUE(Json::parse(read("result")).contains("profile"));
}

}  // namespace
}  // namespace pgokit::test
