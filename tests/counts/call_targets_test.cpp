// Indirect-call targets stay in the profile, with their counts.
#include <map>

#include "counts/counts.hpp"

namespace pgokit::test {
namespace {

using testing::ElementsAre;
using testing::Pair;

const std::string dispatcher = R"(COUNTED(other)
void (*volatile target)(void);
__attribute__((noinline)) void dispatch(void) { target(); })";

TEST_P(Counts, CallTargetsSurviveForkExecAndExit) {
  write_main(R"(
    target = work;
    REPEAT(70, dispatch);
    pid_t child = fork();
    target = other;
    if (child == 0) { REPEAT(20, dispatch); execl("/bin/true", "true", NULL); }
    await(child);
    REPEAT(10, dispatch);
    _exit(0);)",
             dispatcher);
  write_project();
  train();
  EXPECT_THAT(stored_call_targets(), ElementsAre(Pair("other", 30), Pair("work", 70)));
}

TEST_P(Counts, CallTargetsSurviveThreadsAndSigterm) {
  write_main(R"(
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
    pthread_join(thread, NULL);
    target = other;
    REPEAT(30, dispatch);
    raise(SIGTERM);)",
             "#include <pthread.h>\n" + dispatcher +
                 "void* worker(void* unused) { target = work; REPEAT(70, dispatch); return 0; }");
  write_project("command = ['{program}']\nexit_status = 143", "cc -O2 -pthread main.c -o tiny");
  train();
  EXPECT_THAT(stored_call_targets(), ElementsAre(Pair("other", 30), Pair("work", 70)));
}

TEST_P(Counts, CallTargetsOfSeveralConfigurationsAddUp) {
  write_main("target = argv[1][0] == 'w' ? work : other; REPEAT(50, dispatch);", dispatcher);
  write_project("command = ['{program}', '{way}']\nmatrix = { way = ['w1', 'w2', 'o'] }");
  train();
  EXPECT_THAT(stored_call_targets(), ElementsAre(Pair("other", 50), Pair("work", 100)));
}

TEST_P(Counts, ManyValueSitesKeepEveryTarget) {
  constexpr int sites = 200;
  constexpr int targets = 16;
  std::string functions;
  std::string table;
  std::map<std::string, int> expected;
  for (int index = 0; index < targets; ++index) {
    const std::string name = "target_" + std::to_string(index);
    functions += "COUNTED(" + name + ")\n";
    table += name + ",";
    expected[name] = sites;
  }
  std::string calls;
  for (int site = 0; site < sites; ++site) calls += "table[at]();\n";
  write_main("for (int at = 0; at < sizeof table / sizeof *table; ++at) {" + calls + "}",
             functions + "void (*volatile table[])(void) = {" + table + "};");
  write_project();
  train();
  EXPECT_EQ(stored_call_targets(), expected);
}

}  // namespace
}  // namespace pgokit::test
