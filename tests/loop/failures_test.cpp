// A training that fails says why, leaves no process, and leaves the stored profile alone.
#include "loop/loop.hpp"

namespace pgokit::test {
namespace {

class Failing : public Loop {
 protected:
  void SetUp() override {
    write_tiny();
    must_pgo({"train"});
    stored_ = stored_files();
  }

  // Trains on a script that starts two idle processes, one in a session of its own, and then runs
  // `ending`. Survivors are looked for at once, since the sandbox would clear them up.
  Ran train_on(const std::string& ending, const std::string& keys = "") const {
    write_tiny(script_workload + "matrix = { size = ['big'] }\n" + keys);
    write("started", "");
    write_job(R"(sleep 600 & echo $! >> started
setsid sleep 600 & echo $! >> started
echo $$ >> started
)" + ending);
    Ran ran = shell(R"(sh -c 'echo $$ > pgo.id; exec pgo-train --json'; status=$?
for id in $(cat started); do kill -0 $id 2> /dev/null && echo $id; done > survivors
exit $status)");
    EXPECT_EQ(read("survivors"), "");
    return ran;
  }

  void expect_failure(const Ran& ran, int status, const std::string& code) const {
    EXPECT_EQ(ran.status, status) << ran;
    EXPECT_EQ(ran.error_code(), code) << ran;
    EXPECT_EQ(stored_files(), stored_);
  }

 private:
  std::string stored_;
};

TEST_F(Failing, ExitStatusShowsTheEndOfTheLog) {
  const Ran ran = train_on("(echo first words; seq 500; echo last words) >&2; exit 7");
  expect_failure(ran, 3, "workload-failed");
  EXPECT_THAT(ran.err, HasSubstr("job/size=big"));
  EXPECT_THAT(ran.err, HasSubstr("status 7"));
  EXPECT_THAT(ran.err, HasSubstr("last words"));
  EXPECT_THAT(ran.err, Not(HasSubstr("first words")));
}

TEST_F(Failing, CommandToPasteRepeatsTheFailure) {
  write("in put", "from stdin\n");
  write_tiny(script_workload + "stdin = 'in put'\nenv = { GREETING = \"it's $me\" }");
  write_job(R"(cat; echo "$GREETING"; exit 7)");
  const std::string hint = pgo({"train", "--json"}).json().at("error").at("hint");
  const Ran pasted = shell("cd /\n" + hint.substr(hint.rfind('\n')));
  EXPECT_EQ(pasted.status, 7) << hint;
  EXPECT_EQ(pasted.out, "10\nfrom stdin\nit's $me\n");
}

TEST_F(Failing, Crash) {
  const Ran ran = train_on("ulimit -c 0; kill -SEGV $$");
  expect_failure(ran, 3, "workload-failed");
  EXPECT_THAT(ran.err, HasSubstr("signal 11"));
}

TEST_F(Failing, TimeoutOfProcessesThatIgnoreSigterm) {
  const Ran ran =
      train_on("trap '' TERM; setsid sleep 600 & echo $! >> started; wait", "timeout = '500ms'");
  expect_failure(ran, 3, "workload-failed");
  EXPECT_THAT(ran.err, HasSubstr("job/size=big"));
  EXPECT_THAT(ran.err, HasSubstr("timed out"));
  EXPECT_THAT(ran.err, HasSubstr("`timeout`"));
}

TEST_F(Failing, Sigint) {
  expect_failure(train_on("kill -INT $(cat pgo.id); wait"), 130, "interrupted");
}

TEST_F(Failing, Sigterm) {
  expect_failure(train_on("kill -TERM $(cat pgo.id); wait"), 143, "interrupted");
}

TEST_F(Failing, IdleStraysOfASuccessAreStoppedAndReported) {
  const Ran ran = train_on("true");
  ASSERT_EQ(ran.status, 0) << ran;
  EXPECT_THAT(ran.finding_codes(), Contains("processes-stopped"));
}

TEST_F(Failing, OneWorkloadOfTwoLeavesNoProfile) {
  write_tiny(add_workload + "[[workload]]\nname = 'idle'\ncommand = ['echo', 'nothing to do']");
  const Ran ran = pgo({"train", "--json"});
  expect_failure(ran, 3, "no-profile");
  EXPECT_THAT(ran.err, HasSubstr("idle left no profile"));
  EXPECT_THAT(ran.err, HasSubstr("nothing to do"));
  EXPECT_THAT(ran.err, HasSubstr("echo 'nothing to do'"));
}

TEST_F(Failing, CommandThatDoesNotExist) {
  write_tiny("[[workload]]\nname = 'job'\ncommand = ['./absent.sh']");
  const Ran ran = pgo({"train", "--json"});
  expect_failure(ran, 3, "workload-failed");
  EXPECT_THAT(ran.err, HasSubstr("absent.sh"));
}

TEST_F(Failing, StdinThatDoesNotExist) {
  write_tiny(add_workload + "stdin = 'absent.txt'");
  const Ran ran = pgo({"train", "--json"});
  expect_failure(ran, 3, "workload-failed");
  EXPECT_THAT(ran.err, HasSubstr("absent.txt"));
}

TEST_F(Failing, TeardownFollowsAFailure) {
  const Ran ran = train_on("exit 7", "teardown = ['touch', 'torn-down']");
  expect_failure(ran, 3, "workload-failed");
  EXPECT_TRUE(fs::exists(root / "torn-down"));
}

TEST_F(Failing, Setup) {
  const Ran ran = train_on("true", "setup = ['false']");
  expect_failure(ran, 3, "workload-failed");
  EXPECT_THAT(ran.err, HasSubstr("the setup of job"));
  EXPECT_EQ(read("started"), "");
}

TEST_F(Failing, CompileError) {
  write("src/main.c", "int main(void) { return undeclared; }");
  const Ran ran = pgo({"train", "--json"});
  expect_failure(ran, 3, "build-failed");
  EXPECT_THAT(ran.err, HasSubstr("undeclared"));
}

TEST_F(Failing, ProgramThatTheBuildDoesNotMake) {
  replace_in("pgo.toml", R"(program = "tiny")", R"(program = "tin")");
  const Ran ran = pgo({"train", "--json"});
  expect_failure(ran, 3, "no-program");
  EXPECT_THAT(ran.err, HasSubstr("Did you mean 'tiny'?"));
}

TEST_F(Failing, BuildThatNamesItsOwnCompiler) {
  const std::string compiler(split(must({"which", "clang-22"}).out, "\n").front());
  replace_in("pgo.toml", R"("cc")", "'" + compiler + "'");
  expect_failure(pgo({"train", "--json"}), 3, "compiler-bypassed");
}

TEST_F(Failing, SigintWhileTimingStoresNoRun) {
  write_tiny(script_workload);
  write_job("if [ $variant = pgo ]; then kill -INT $INTERRUPT; sleep 600; fi");
  expect_failure(shell("INTERRUPT=$$ exec pgo bench --json"), 130, "interrupted");
  EXPECT_EQ(result_of({"history"})["runs"].size(), 0);
}

}  // namespace
}  // namespace pgokit::test
