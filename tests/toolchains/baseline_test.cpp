// The baseline is what the project ships, whichever compiler pgo optimises with.
#include "sandbox/sandbox.hpp"

namespace pgokit::test {
namespace {

using testing::Contains;
using testing::StartsWith;

class Baseline : public Sandbox {
 protected:
  // The program reports the time that the variable named after its compiler has.
  void write_project(const std::string& settings) const {
    write("main.c", R"(#include <stdio.h>
#include <stdlib.h>
#ifdef __clang__
#define FAMILY "CLANG_MS"
#else
#define FAMILY "GCC_MS"
#endif
int main(void) {
  if (!getenv(FAMILY)) return 0;
  return fprintf(fopen(getenv("PGOKIT_REPORT"), "a"), "iteration %s ms\n", getenv(FAMILY)) < 0;
}
)");
    write("Makefile", settings + "tiny: main.c\n\t$(CC) -O2 main.c -o tiny\n");
  }

  Ran compare(const std::string& times) const {
    write("pgo.toml",
          "build = { command = ['make'], program = 'tiny' }\n[[workload]]\nname = 'job'\n"
          "command = ['{program}']\nenv = { " +
              times + " }\n");
    return must_pgo({"run", "--variants", "pgo", "--json", "--budget", "1ms"});
  }

  static std::string compiler_of(const Ran& ran, const char* variant) {
    return ran.json().at("builds").at(variant).at("compiler");
  }
};

TEST_F(Baseline, IsTheProjectsOwnCompilerWhenPgoPicksAnother) {
  write_project("");
  const Ran slower = compare("GCC_MS = '5', CLANG_MS = '10'");
  EXPECT_EQ(slower.json()["verdict"], "hold");
  EXPECT_THAT(compiler_of(slower, "release"), StartsWith("gcc"));
  EXPECT_THAT(compiler_of(slower, "pgo"), StartsWith("clang 22"));
  EXPECT_THAT(slower.finding_codes(), Contains("other-compiler"));
  const Ran faster = compare("GCC_MS = '20', CLANG_MS = '10'");
  EXPECT_EQ(faster.json()["verdict"], "ship");
  EXPECT_NEAR(faster.json()["overall"][0]["speedup"].get<double>(), 2, 1e-6);
}

TEST_F(Baseline, IsTheCompilerThatAMakefileNames) {
  write_project("CC = clang\n");
  const Ran ran = compare("GCC_MS = '20', CLANG_MS = '10'");
  EXPECT_THAT(compiler_of(ran, "release"), StartsWith("clang"));
  EXPECT_EQ(ran.json()["verdict"], "hold");
}

TEST_F(Baseline, InitRecordsTheProjectsCompilerAndMentionsAnother) {
  write_project("");
  EXPECT_THAT(must_pgo({"init"}).out, HasSubstr("clang-22"));
  EXPECT_THAT(read("pgo.toml"), HasSubstr("\ncc = \"gcc\""));
}

TEST_F(Baseline, InitFollowsAMakefileThatOnlyClangCanBuild) {
  write_project("CC = clang -Weverything -w\n");
  must_pgo({"init"});
  EXPECT_THAT(read("pgo.toml"), HasSubstr("\ncc = \"clang"));
}

}  // namespace
}  // namespace pgokit::test
