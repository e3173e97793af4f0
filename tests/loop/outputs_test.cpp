// Every variant must do what release does.
#include "loop/loop.hpp"

namespace pgokit::test {
namespace {

using Outputs = Loop;

const std::string with_scratch = R"([[workload]]
name = "job"
command = ["./job.sh", "{program}", "add", "10", "{scratch}"]
)";

TEST_F(Outputs, DifferentStdoutFailsAndStoresNoRun) {
  write_tiny(script_workload);
  write_job("if [ $variant = pgo ]; then echo wrong; fi");
  const Ran ran = expect_error({"run"}, 3, "output-differs");
  EXPECT_THAT(ran.err, HasSubstr("pgo differs from release on job, in stdout"));
  const std::string hint = ran.json()["error"]["hint"];
  EXPECT_THAT(shell(hint.substr(hint.rfind('\n'))).out, HasSubstr("> wrong"));
  EXPECT_EQ(result_of({"history"})["runs"].size(), 0);
}

TEST_F(Outputs, DifferenceInALaterRoundFails) {
  write_tiny(script_workload);
  write_job("echo >> runs; [ $variant != pgo ] || [ $(wc -l < runs) -lt 12 ] || echo wrong");
  expect_error({"run"}, 3, "output-differs");
}

TEST_F(Outputs, InstrumentedIsComparedToo) {
  write_tiny(script_workload);
  write_job("if [ $variant = instrumented ]; then echo wrong; fi");
  EXPECT_THAT(expect_error({"run"}, 3, "output-differs").err, HasSubstr("instrumented differs"));
}

TEST_F(Outputs, DifferentExitStatusFails) {
  write_tiny(script_workload);
  write_job("[ $variant != pgo ]");
  EXPECT_THAT(expect_error({"run"}, 3, "workload-failed").err, HasSubstr("job (pgo)"));
}

TEST_F(Outputs, DeclaredExitStatusIsRequired) {
  write_tiny(script_workload + "exit_status = 4");
  write_job("exit 4");
  EXPECT_EQ(briefly({"run"}).status, 0);
  write_job("exit 0");
  expect_error({"bench"}, 3, "workload-failed");
}

TEST_F(Outputs, OurOwnPathsMayDiffer) {
  write_tiny(with_scratch);
  write_job(
      R"sh(echo "$1" "$4"; readlink -f "$1" >&2; realpath --relative-to=. "$1" "$4" > log)sh");
  const Ran ran = briefly({"run"});
  EXPECT_EQ(ran.status, 0) << ran;
}

TEST_F(Outputs, TheTimeOfABuildMayDiffer) {
  // With __TIME__, two builds might fall in the same second.
  write_c_project(R"(#include <stdio.h>
int main(void) { fprintf(stderr, "built %s at %s\n", DATE, TIME); puts("42"); })",
                  R"(args = ['-DDATE="Dec 31 2030"', '-DTIME="23:59:58"']
[variant.later]
flags = ['-UDATE', '-UTIME', '-DDATE="Jan  1 2031"', '-DTIME="00:00:03"']
[[workload]]
name = "job"
command = ["{program}"])");
  EXPECT_THAT(column(result_of({"bench"})["findings"], "code"),
              Not(Contains("output-not-compared")));
}

TEST_F(Outputs, WhatVariesInReleaseIsReportedAndIsNoFailure) {
  write_tiny(script_workload);
  write_job("echo process $$ >&2; [ $variant = pgo ] && report 5 || report 10");
  const Json result = result_of({"run"});
  EXPECT_EQ(result["verdict"], "ship");
  EXPECT_THAT(
      entry(result["findings"], "code", "output-not-compared")["message"].get<std::string>(),
      HasSubstr("stderr"));
  EXPECT_THAT(result["reason"].get<std::string>(), Not(HasSubstr("compared")));
}

TEST_F(Outputs, TheVerdictSaysIfNothingCouldBeCompared) {
  write_tiny(script_workload);
  write_job("[ $variant = pgo ] && report 5 || report 10");
  replace_in("job.sh", R"("${3:-10}")", "10 > /dev/null; echo result $$");
  EXPECT_THAT(result_of({"run"})["reason"].get<std::string>(),
              HasSubstr("No output could be compared"));
  EXPECT_THAT(result_of({"report"})["reason"].get<std::string>(),
              HasSubstr("No output could be compared"));

  write_tiny(script_workload + "check = ['grep', '-q', 'result', '{stdout}']");
  EXPECT_THAT(result_of({"bench"})["reason"].get<std::string>(), Not(HasSubstr("compared")));
}

TEST_F(Outputs, CheckReadsStdoutAndJudgesEachVariant) {
  write_tiny(script_workload + "check = ['grep', '-q', 'right']");
  write_job("[ $variant = pgo ] || echo right");
  EXPECT_THAT(expect_error({"run"}, 3, "check-failed").err, HasSubstr("job (pgo)"));
}

TEST_F(Outputs, DeclaredFilesAndFoldersAreCompared) {
  for (const std::string output : {"{scratch}/folder/file", "{scratch}/folder", "plain.out"}) {
    SCOPED_TRACE(output);
    write_tiny(with_scratch + "outputs = ['" + output + "']");
    write_job(R"(mkdir "$4/folder"; echo same | tee plain.out > "$4/folder/file")");
    EXPECT_EQ(briefly({"run"}).status, 0);
    write_job(R"(mkdir "$4/folder"; echo $variant | tee plain.out > "$4/folder/file")");
    EXPECT_THAT(expect_error({"bench"}, 3, "output-differs").err, HasSubstr(output));
  }
}

TEST_F(Outputs, AnotherVariantsFileDoesNotPassForOnesOwn) {
  write_tiny(script_workload + "outputs = ['result']");
  write_job("[ $variant = pgo ] || echo same > result");
  EXPECT_THAT(expect_error({"run"}, 3, "output-missing").err, HasSubstr("job (pgo)"));
}

TEST_F(Outputs, AnotherVariantsFolderDoesNotPassForOnesOwn) {
  write_tiny(script_workload + "outputs = ['results']");
  write_job("mkdir -p results; [ $variant = pgo ] || echo same > results/file");
  const Ran ran = briefly({"run"});
  EXPECT_EQ(ran.status, 3) << ran;
}

TEST_F(Outputs, EachRunGetsItsStdinEnvironmentAndAnEmptyScratch) {
  write("train.txt", "seen\n");
  write("eval.txt", "unseen\n");
  write_tiny(with_scratch + R"(stdin = "{input}"
env = { SOURCE = "from {input}" }
check = ["true"]
train = { input = "train.txt" }
eval = { input = "eval.txt" }
)");
  write_job(R"(echo $variant $(cat) $SOURCE $(ls -A "$4") >> runs; touch "$4/litter")");
  ASSERT_EQ(briefly({"run"}).status, 0);
  EXPECT_EQ(must({"sort", "-u", "runs"}).out, R"(instrumented seen from train.txt
instrumented unseen from eval.txt
pgo unseen from eval.txt
release unseen from eval.txt
)");
}

TEST_F(Outputs, SetupAndTeardownSurroundEachRun) {
  write_tiny(script_workload + R"(setup = ["sh", "-c", "printf '<' >> order"]
teardown = ["sh", "-c", "printf '>' >> order"])");
  write_job("printf run >> order");
  ASSERT_EQ(briefly({"run"}).status, 0);
  EXPECT_THAT(read("order"), testing::MatchesRegex("(<run>){16,}"));
}

}  // namespace
}  // namespace pgokit::test
