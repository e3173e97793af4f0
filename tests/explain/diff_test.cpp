#include "explain/project.hpp"

namespace pgokit::test {
namespace {

class Diff : public Explaining {
 protected:
  Diff() {
    write_c_project(
        R"(static volatile int sink;
__attribute__((noinline)) void usual(void) { for (int i = 0; i < 1000000; ++i) sink += i; }
__attribute__((noinline)) void extra(void) { for (int i = 0; i < 100000000; ++i) sink ^= i; }
int main(void) {
  usual();
#ifdef EXTRA
  extra();
#endif
  return 0;
}
)",
        plain_workload +
            "[variant.more]\nflags = ['-DEXTRA']\nlink_flags = ['-Wl,--no-as-needed', '-lm']\n");
  }
};

TEST_F(Diff, NamesTheFunctionThatGainedTime) {
  if (shell("perf record -q -N -e cpu-clock -o probe true").status != 0)
    GTEST_SKIP() << "perf cannot record here";
  const Json result = result_of({"diff", "release", "more"});
  const Json& first = result["functions"][0];
  EXPECT_EQ(first["name"], "extra");
  EXPECT_EQ(first["before"], 0);
  EXPECT_GT(first["after"], 0);
}

TEST_F(Diff, StillShowsTheBuildsWherePerfIsRefused) {
  write_script("bin/perf", "echo 'No permission to enable cpu-clock event' >&2; exit 255");
  const Ran ran = must({"sh", "-c", "PATH=$PWD/bin:$PATH pgo diff release more --json"});
  EXPECT_THAT(ran.finding_codes(), ElementsAre("perf-not-permitted"));
  const Json differences = ran.json()["differences"];
  EXPECT_EQ(entry(differences, "aspect", "compile flags")["added"], Json({"-DEXTRA"}));
  EXPECT_EQ(entry(differences, "aspect", "libraries")["added"], Json({"libm.so.6"}));
  EXPECT_THAT(entry(differences, "aspect", "link flags")["added"], Contains("-lm"));
}

}  // namespace
}  // namespace pgokit::test
