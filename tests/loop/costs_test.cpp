// Builds that are faster, and held all the same.
#include "loop/loop.hpp"

namespace pgokit::test {
namespace {

class Costs : public Loop {
 protected:
  // `body` sets `ms`, the time that the run reports. PGO is 1 in a build that uses a profile.
  void write_program(const std::string& body, const std::string& settings = "") const {
    write_c_project(R"(#include <stdio.h>
#include <stdlib.h>
#ifdef __LLVM_INSTR_PROFILE_USE
#define PGO 1
#else
#define PGO 0
#endif
static volatile int optimised = PGO;
static void touch(size_t mib) {
  volatile char* block = malloc(mib << 20);
  for (size_t at = 0; at < mib << 20; at += 4096) block[at] = 1;
}
static void report(double ms) {
  FILE* file = getenv("PGOKIT_REPORT") ? fopen(getenv("PGOKIT_REPORT"), "a") : NULL;
  if (file) fprintf(file, "iteration %f ms\n", ms), fclose(file);
}
int main(void) {)" + body +
                        "}",
                    "cc = 'clang-22'\n" + settings + "\n" + add_workload);
  }

  static constexpr const char* greedy = "touch(4 + 40 * optimised); report(10 - optimised);";

  void expect_held(const Json& result, const std::string& reason) const {
    EXPECT_EQ(result["verdict"], "hold");
    EXPECT_THAT(result["reason"].get<std::string>(), HasSubstr(reason));
    EXPECT_EQ(manifest()["chosen"], "release");
  }
};

TEST_F(Costs, PeakMemoryIsLimitedByWhatTheRunStored) {
  write_program(greedy);
  expect_held(result_of({"run", "--variants", "pgo"}), "max_memory in [bench] is 1.25");
  write_program(greedy, "[bench]\nmax_memory = 20");
  EXPECT_EQ(must_pgo({"report", "--json"}).json()["verdict"], "hold");
  EXPECT_EQ(result_of({"bench", "--variants", "pgo"})["verdict"], "ship");
}

TEST_F(Costs, SizeIsLimited) {
  write_program(
      "__attribute__((used)) static const char bulk[1 + 400000 * PGO] = {1}; report(10 - "
      "optimised);");
  expect_held(result_of({"run", "--variants", "pgo"}), "max_size in [bench] is 2");
}

TEST_F(Costs, TheSearchDropsACandidateForItsPeakMemory) {
  write_program(greedy);
  replace_in("pgo.toml", "enabled = false", "budget = '1s'");
  const Json result = result_of({"run"});
  EXPECT_NE(result["verdict"], "ship");
  EXPECT_THAT(
      entry(result["findings"], "code", "candidate-too-costly")["message"].get<std::string>(),
      HasSubstr("pgo takes"));
}

TEST_F(Costs, AnIterationThatIsRarelyVerySlowCounts) {
  write_program("for (int at = 1; at <= 15; ++at) report(!optimised ? 10 : at < 15 ? 9 : 200);");
  expect_held(result_of({"run", "--variants", "pgo"}), "slower on average");
}

}  // namespace
}  // namespace pgokit::test
