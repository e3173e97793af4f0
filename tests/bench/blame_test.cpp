// Which entrant a failure is laid on. One that is blamed is never shipped.
#include "bench/contest.hpp"

namespace pgokit::test {
namespace {

class Blame : public Contest {
 protected:
  Blame() {
    write_script("good", "echo listening");
    write_script("bad", "exit 7");
    write_script("also-bad", "exit 8");
  }
};

TEST_F(Blame, FallsOnTheEntrantWhoseSetUpFails) {
  workload.command = {"true"};
  workload.setup = {"{program}"};
  const runner::SubjectFailure failure = failure_of({"good", "bad"});
  EXPECT_EQ(failure.subject, "bad");
  EXPECT_THAT(failure.what(), HasSubstr("the setup of job (bad) exited with status 7"));
}

TEST_F(Blame, FallsOnTheEntrantWhoseServerDoesNotStart) {
  workload.command = {"true"};
  workload.server = {.command = {"sh", "-c", "\"$0\" && exec sleep 60", "{program}"},
                     .ready_text = "listening"};
  EXPECT_EQ(failure_of({"good", "bad"}).subject, "bad");
}

TEST_F(Blame, FallsOnTheEntrantWhoseTimingsCannotBeRead) {
  write_script("garbled", "echo listening; echo nonsense > \"$PGOKIT_REPORT\"");
  EXPECT_EQ(failure_of({"good", "garbled"}).subject, "garbled");
}

TEST_F(Blame, FallsOnTheBaselineIfThatFailsToo) {
  for (uint64_t seed = 0; seed < 8; ++seed)
    EXPECT_EQ(failure_of({"bad", "also-bad"}, seed).subject, "bad") << seed;
}

TEST_F(Blame, SparesAnEntrantThatIsKilledForAnothersFlood) {
  write_script("patient", "sleep 60");
  write_script("flood", "head -c 2000000 /dev/zero; sleep 60");
  workload.output_limit = 1 << 20;
  const bench::Contest contest = contest_of({"patient", "flood"});
  try {
    runner::Runner(project).run(contest.configuration,
                                {&contest.entrants[0]->subject, &contest.entrants[1]->subject}, {});
    FAIL();
  } catch (const runner::SubjectFailure& failure) {
    EXPECT_EQ(failure.subject, "flood");
  }
}

}  // namespace
}  // namespace pgokit::test
