// All that a run does is compared with what the baseline does, and nothing that it cannot help.
#include "bench/contest.hpp"

namespace pgokit::test {
namespace {

class Compared : public Contest {
 protected:
  // Both entrants run `body`, with {scratch} in $1. $value is `before` in the baseline and `after`
  // in the other, and $run counts each one's runs from 1, in a file that its set-up keeps.
  void write_pair(const std::string& body, const std::string& before = "41",
                  const std::string& after = "42") {
    workload.setup = {"sh", "-c", "echo >> \"$(readlink -f \"$0\").runs\"", "{program}"};
    for (const auto& [name, value] : {std::pair{"old", before}, {"new", after}}) {
      write(name + std::string(".runs"), "");
      write_script(name, fmt::format("value='{}'; run=$(wc -l < {}.runs)\n{}", value, name, body));
    }
  }

  std::string difference(const std::string& body, const std::string& before = "41",
                         const std::string& after = "42") {
    SCOPED_TRACE(body);
    write_pair(body, before, after);
    const runner::SubjectFailure failure = failure_of({"old", "new"});
    EXPECT_EQ(failure.code(), ErrorCode::output_differs) << failure.what();
    EXPECT_EQ(failure.subject, "new");
    return failure.what();
  }

  Measurement pass(const std::string& body, const std::string& before = "41",
                   const std::string& after = "41") {
    SCOPED_TRACE(body);
    write_pair(body, before, after);
    return measure({"old", "new"});
  }
};

TEST_F(Compared, AreStandardErrorAndTheLogOfAServer) {
  EXPECT_THAT(difference("echo done; [ $value = 41 ] || echo skipped >&2"), HasSubstr("in stderr"));
  workload.server = {.command = {"{program}"}, .ready_text = "ready"};
  workload.command = {"true"};
  EXPECT_THAT(difference("echo $value; echo ready; exec sleep 60"), HasSubstr("server's log"));
}

TEST_F(Compared, IsALargeOutputInEveryRound) {
  EXPECT_THAT(difference("head -c 300000 /dev/zero; [ $run != 4 ] || [ $value = 41 ] || echo"),
              HasSubstr("in stdout"));
}

TEST_F(Compared, IsALargeOutputThatHasPathsOrVaries) {
  for (const std::string first_line : {"echo $1", "echo $$", "echo $((run / 3))"}) {
    const std::string body = first_line + "; yes some words | head -7000; echo $value";
    difference(body);
    EXPECT_FALSE(pass(body).nothing_compared);
  }
}

TEST_F(Compared, IsALargeFileOutsideScratchOfRunsThatMayOverlap) {
  workload.overlap = true;
  difference("{ head -c 100000 /dev/zero; echo $value; } > result");
}

TEST_F(Compared, AreFilesThatAreNotDeclared) {
  EXPECT_THAT(difference("mkdir $1/a; echo $value > $1/a/b"), HasSubstr("in {scratch}/a/b"));
  EXPECT_THAT(difference("echo $value > result"), HasSubstr("in result"));
  EXPECT_THAT(difference("echo $value >> appended"), HasSubstr("in appended"));
  EXPECT_THAT(difference("echo $value > draft; mv draft moved"), HasSubstr("in moved"));
  EXPECT_THAT(difference("echo $value > $1/out.$$"), HasSubstr("in {scratch}/out."));
  EXPECT_THAT(difference("[ $run = 3 ] || value=41; echo $value > late"), HasSubstr("in late"));
}

TEST_F(Compared, IsWhichFilesAreWritten) {
  EXPECT_THAT(difference("[ $value = 42 ] || echo 1 > kept"), HasSubstr("does not write kept"));
  EXPECT_THAT(difference("[ $value = 41 ] || echo 1 > $1/x"),
              HasSubstr("alone writes {scratch}/x"));
  EXPECT_THAT(difference("[ $value = 41 ] || echo 1 > dump.$$"), HasSubstr("alone writes dump."));
}

TEST_F(Compared, IsAResultBesideWhatVaries) {
  for (const char* body : {"echo \"$(date +%T.%N) [$$] total $value\"", "date +%N; echo $value",
                           "echo \"$(mktemp -u) has $value, took 5 ms\"",
                           "seq -f 'progress %g' $((run % 3)); echo \"$$ total $value\"",
                           "printf 'a 1\\nb %s\\nc 3\\n' $value | shuf",
                           "printf 'a 1\\0%012d and then %s' $$ $value"}) {
    EXPECT_THAT(difference(body), HasSubstr("in stdout"));
    const Measurement measured = pass(body);
    EXPECT_FALSE(measured.nothing_compared) << body;
  }
}

TEST_F(Compared, IsOneWrongResultBesideWhatVariesButNotOneRareFormOfThat) {
  const std::string once = "[ $run = 3 ] && [ $value = 42 ] && ";
  difference(once + "total=0; echo \"drift $$ total ${total-7}\"");
  difference(once + "echo failed; echo \"drift $$\"");
  pass(once + "sign=-; echo \"drift $sign$$ total 7\"", "41", "42");
  difference("[ $value = 42 ] && sign=-; echo \"drift $$ total ${sign}7\"");
}

TEST_F(Compared, IsANewKindOfLineWhereTheNumberOfLinesVaries) {
  difference("seq -f 'progress %g' $((run % 3 + 1)); [ $value = 41 ] || echo failed");
}

TEST_F(Compared, AreTimesThatAreResults) {
  difference("echo \"the journey takes $value\"", "4100 s", "4200 s");
  difference("echo \"arrives at 12:30:$value\"");
}

TEST_F(Compared, AreNotTheTimesThatARunGivesOfItself) {
  const Measurement measured =
      pass("echo 7; echo \"took $value\" | tee $1/notes >&2", "0.02 s", "9 ms");
  EXPECT_THAT(measured.not_compared, ElementsAre("stderr", "{scratch}/notes"));
  EXPECT_FALSE(measured.nothing_compared);
}

TEST_F(Compared, AreNotFilesThatOnlyHelpTheRun) {
  pass("echo $value > temporary; rm temporary", "41", "42");
  pass("cp \"$0\" $1/installed; ln -s \"$0\" $1/link", "41", "42");
  pass("[ -e cache.$value ] || echo $$ > cache.$value", "41", "42");
  pass("echo $$ > process.$$");
  write_pair("true");
  workload.setup = {"sh", "-c", "cksum \"$0\" | tee sum > \"$1/sum\"", "{program}", "{scratch}"};
  EXPECT_THAT(measure({"old", "new"}).not_compared, IsEmpty());
}

TEST_F(Compared, IsNothingOfARunThatIsSilentOrRandom) {
  EXPECT_TRUE(pass("true").nothing_compared);
  EXPECT_TRUE(pass("echo result $$").nothing_compared);
  EXPECT_TRUE(pass("echo took 5 ms").nothing_compared);
  EXPECT_FALSE(pass("echo yes").nothing_compared);
}

TEST_F(Compared, CostsAnOrdinaryProgramNoFurtherRuns) {
  pass("echo 1; echo 2 >&2; echo 3 > result; echo 4 > $1/result; echo $$ >> log");
  EXPECT_EQ(read("new.runs").size(), 5);
  EXPECT_EQ(read("old.runs").size(), 6) << "one more shows that the process id varies";
}

TEST_F(Compared, AreTheOtherOutputsOfAProgramThatCannotBeWatched) {
  const std::string shuns_watching = "grep -q '^TracerPid:.0' /proc/self/status || exit 1\n";
  EXPECT_THAT(pass(shuns_watching + "echo 1").not_compared,
              ElementsAre(HasSubstr("could not be watched")));
  difference(shuns_watching + "echo $value > $1/result");
}

TEST_F(Compared, ACrashInTheWatchedRunIsNotPutDownToWatching) {
  write_pair("[ $value = 41 ] || [ $run != 1 ]");
  EXPECT_EQ(failure_of({"old", "new"}).code(), ErrorCode::workload_failed);
}

}  // namespace
}  // namespace pgokit::test
