// However a process ends, its counts are kept once.
#include "counts/counts.hpp"

namespace pgokit::test {
namespace {

TEST_P(Counts, ReturnFromMain) {
  write_main("REPEAT(100, work);");
  write_project();
  EXPECT_THAT(train().finding_codes(), testing::IsEmpty());
  EXPECT_EQ(stored_count("work"), 100);
  EXPECT_EQ(counting(), "plain");
}

TEST_P(Counts, ExitsThatSkipHandlers) {
  write_main(R"(
    if (argv[1][0] == 'a') { REPEAT(1, work); _exit(0); }
    if (argv[1][0] == 'b') { REPEAT(10, work); _Exit(0); }
    REPEAT(100, work);
    quick_exit(0);)");
  write_project(R"(command = ["{program}", "{way}"]
matrix = { way = ["a", "b", "c"] })");
  train();
  EXPECT_EQ(stored_count("work"), 111);
  EXPECT_EQ(counting(), "plain");
}

TEST_P(Counts, MainThreadThatEndsFirst) {
  write_main(
      "static pthread_t first, last; first = pthread_self(); pthread_create(&last, 0, rest, "
      "&first); pthread_exit(0);",
      R"(#include <pthread.h>
    void* rest(void* first) { pthread_join(*(pthread_t*)first, 0); usleep(20000); REPEAT(100, work); return 0; })");
  write_project();
  train();
  EXPECT_EQ(stored_count("work"), 100);
}

TEST_P(Counts, ProgramThatWritesItsOwnCounts) {
  write_main("REPEAT(10, work); dump(); REPEAT(100, work); dump(); _exit(0);", R"(
    int __llvm_profile_dump(void) __attribute__((weak));
    void __gcov_dump(void) __attribute__((weak));
    static void dump(void) {
      if (__llvm_profile_dump) __llvm_profile_dump();
      if (__gcov_dump) __gcov_dump();
    })");
  write_project();
  train();
  EXPECT_EQ(stored_count("work"), 110);
  EXPECT_EQ(counting(), "plain");
}

TEST_P(Counts, ExitFromInsideALoop) {
  write_main("spin();", R"(
    __attribute__((noinline)) void spin(void) {
      for (int turn = 1;; ++turn) { work(); if (turn == 100 * sink) _exit(0); }
    })");
  write_project();
  train();
  EXPECT_EQ(stored_count("work"), 100);
  EXPECT_GE(stored_count("spin"), 99);
}

TEST_P(Counts, ExitFromAnExitHandler) {
  write_main("atexit(last); REPEAT(100, work);", "void last(void) { work(); _exit(0); }");
  write_project();
  train();
  EXPECT_EQ(stored_count("work"), 101);
}

TEST_P(Counts, ExitFromADestructorDoesNotCountTwice) {
  write_main("REPEAT(100, work);", "__attribute__((destructor)) void last(void) { _exit(0); }");
  write_project();
  train();
  EXPECT_EQ(stored_count("work"), 100);
}

TEST_P(Counts, StaticProgramDoesNotCountTwice) {
  write_main("REPEAT(100, work);");
  write_project(R"(command = ["{program}"])", "cc -O2 -static main.c -o tiny");
  train();
  EXPECT_EQ(stored_count("work"), 100);
}

TEST_P(Counts, ExitInAStrippedProgramWithUnusedSectionsRemoved) {
  write_main("REPEAT(100, work); _exit(0);");
  write_project(R"(command = ["{program}"])",
                "cc -O2 -ffunction-sections -Wl,--gc-sections -s main.c -o tiny");
  train();
  EXPECT_EQ(stored_count("work"), 100);
  EXPECT_EQ(counting(), "plain");
}

TEST_P(Counts, SigtermStillKills) {
  write_main("REPEAT(100, work); raise(SIGTERM);");
  write_project(R"(command = ["{program}"]
exit_status = 143)");
  train();
  EXPECT_EQ(stored_count("work"), 100);
  EXPECT_EQ(counting(), "plain");
}

TEST_P(Counts, SigtermWhileExitingDoesNotCountTwice) {
  write_main("REPEAT(100, work);",
             "__attribute__((destructor)) void last(void) { raise(SIGTERM); }");
  write_project(R"(command = ["{program}"]
exit_status = 143)");
  train();
  EXPECT_EQ(stored_count("work"), 100);
}

TEST_P(Counts, ProgramKeepsItsOwnSigtermHandler) {
  write_main("signal(SIGTERM, stop); REPEAT(100, work); raise(SIGTERM); return 1;",
             "void stop(int number) { work(); _exit(0); }");
  write_project();
  train();
  EXPECT_EQ(stored_count("work"), 101);
}

TEST_P(Counts, ChildKilledBySigkill) {
  write_main(R"(
    REPEAT(100, work);
    pid_t child = fork();
    if (child == 0) { REPEAT(10, work); raise(SIGKILL); }
    await(child);)");
  write_project();
  if (refuses_for_lost_counts()) return;
  EXPECT_THAT(train().finding_codes(), testing::Contains("continuous-counters"));
  EXPECT_EQ(stored_count("work"), 110);
  EXPECT_DOUBLE_EQ(applied_share(), 1);
}

TEST_P(Counts, ChildThatAborts) {
  write_main("REPEAT(100, work); if (argc > 1) abort();");
  write_project(R"(command = ["sh", "-c", "ulimit -c 0; {program} abort; {program}"])");
  if (refuses_for_lost_counts()) return;
  train();
  EXPECT_EQ(stored_count("work"), 200);
}

TEST_P(Counts, ExitBySystemCall) {
  write_main("REPEAT(100, work); syscall(SYS_exit_group, 0);", "#include <sys/syscall.h>");
  write_project();
  if (refuses_for_lost_counts()) return;
  train();
  EXPECT_EQ(stored_count("work"), 100);
}

TEST_P(Counts, ContinuousCountersAreDroppedOnceNotNeeded) {
  write_main("REPEAT(100, work); if (argc > 1) raise(SIGKILL);");
  write_project(R"(command = ["sh", "-c", "{program} die; true"])");
  if (refuses_for_lost_counts()) return;
  train();
  EXPECT_EQ(counting(), "continuous");
  write_project();
  train();
  EXPECT_NE(counting(), "continuous");
  EXPECT_EQ(stored_count("work"), 100);
}

}  // namespace
}  // namespace pgokit::test
