// Programs that fork, exec, use threads or come as several binaries.
#include "counts/counts.hpp"

namespace pgokit::test {
namespace {

TEST_P(Counts, ForkedChildrenDoNotRepeatTheirParent) {
  write_main(R"(
    REPEAT(100, work);
    for (int child = 0; child < 3; ++child) {
      if (fork() != 0) continue;
      REPEAT(10, work);
      if (child == 0) _exit(0);
      exit(0);
    }
    while (wait(NULL) > 0) {})");
  write_project();
  train();
  EXPECT_EQ(stored_count("work"), 130);
  EXPECT_EQ(counting(), "plain");
}

TEST_P(Counts, Grandchildren) {
  write_main(R"(
    for (int depth = 0; depth < 4; ++depth) {
      REPEAT(10, work);
      pid_t child = fork();
      if (child != 0) return await(child);
    })");
  write_project();
  train();
  EXPECT_EQ(stored_count("work"), 40);
}

TEST_P(Counts, ExecOfAnotherProgram) {
  write_main(R"(
    char* words[] = {"true", NULL};
    REPEAT(100, work);
    switch (atoi(argv[1])) {
      case 0: execl("/bin/true", "true", NULL); break;
      case 1: execlp("true", "true", NULL); break;
      case 2: execle("/bin/sh", "sh", "-c", "test $A = b", NULL, (char*[]){"A=b", NULL}); break;
      case 3: execv("/bin/true", words); break;
      case 4: execvp("true", words); break;
      case 5: execve("/bin/true", words, environ); break;
      case 6: execvpe("true", words, environ); break;
    }
    return 1;)");
  write_project(R"(command = ["{program}", "{way}"]
matrix = { way = [0, 1, 2, 3, 4, 5, 6] })");
  train();
  EXPECT_EQ(stored_count("work"), 700);
  EXPECT_EQ(counting(), "plain");
}

TEST_P(Counts, ExecOfItself) {
  write_main(R"(REPEAT(100, work); if (argc == 1) execl(argv[0], argv[0], "again", NULL);)");
  write_project();
  train();
  EXPECT_EQ(stored_count("work"), 200);
}

TEST_P(Counts, FailedExecCarriesOn) {
  write_main(R"(
    REPEAT(100, work);
    if (execl("./absent", "absent", NULL) != -1 || errno != ENOENT) return 1;
    REPEAT(10, work);)",
             "#include <errno.h>");
  write_project();
  train();
  EXPECT_EQ(stored_count("work"), 110);
  EXPECT_EQ(counting(), "plain");
}

TEST_P(Counts, VforkAndSystemLeaveTheParentsCounts) {
  write_main(R"(
    REPEAT(100, work);
    pid_t child = vfork();
    if (child == 0) { execl("/bin/true", "true", NULL); _exit(1); }
    if (await(child) != 0 || system("true") != 0) return 1;
    REPEAT(10, work);)");
  write_project();
  train();
  EXPECT_EQ(stored_count("work"), 110);
  EXPECT_EQ(counting(), "plain");
}

TEST_P(Counts, ProcessesThatEndTogether) {
  write_main("REPEAT(100, work);");
  write_project(
      R"toml(command = ["sh", "-c", "for i in $(seq 20); do {program} & done; wait"])toml");
  train();
  EXPECT_EQ(stored_count("work"), 2000);
}

TEST_P(Counts, Threads) {
  write_main(R"(
    pthread_t threads[4];
    for (int at = 0; at < 4; ++at) pthread_create(&threads[at], NULL, worker, NULL);
    for (int at = 0; at < 4; ++at) pthread_join(threads[at], NULL);)",
             R"(#include <pthread.h>
    void* worker(void* unused) { REPEAT(250000, work); return NULL; })");
  write_project(R"(command = ["{program}"])", "cc -O2 -pthread main.c -o tiny");
  train();
  EXPECT_EQ(stored_count("work"), 1'000'000);
  EXPECT_EQ(counting(), "atomic");
  EXPECT_DOUBLE_EQ(applied_share(), 1);
}

TEST_P(Counts, SeveralBinariesInAPipeline) {
  write_source("common.c", "COUNTED(common)");
  write_main("REPEAT(100, work); REPEAT(5, common);", "void common(void);");
  write_source("other.c", R"(COUNTED(other) void common(void);
    int main(void) { REPEAT(30, other); REPEAT(2, common); })");
  write_project(R"(command = ["sh", "-c", "{program} | {build}/other"])",
                "cc -O2 -c common.c; cc -O2 main.c common.o -o tiny\n"
                "cc -O2 other.c common.o -o other");
  train();
  EXPECT_EQ(stored_count("work"), 100);
  EXPECT_EQ(stored_count("other"), 30);
  EXPECT_EQ(stored_count("common"), 7);
}

// The runtime's signature of a binary depends only on its sizes and its first function.
TEST_P(Counts, BinariesOfTheSameShape) {
  write_source("main.c", R"(void NAME(void);
    int main(void) { REPEAT(TIMES, NAME); }
    COUNTED(NAME))");
  write_project(R"(command = ["sh", "-c", "{program} && {build}/twin"])",
                "cc -O2 -DNAME=left -DTIMES=100 main.c -o tiny\n"
                "cc -O2 -DNAME=felt -DTIMES=30 main.c -o twin");
  train();
  EXPECT_EQ(stored_count("left"), 100);
  EXPECT_EQ(stored_count("felt"), 30);
}

}  // namespace
}  // namespace pgokit::test
