// The optimised build uses the profile, and differs from release in nothing else.
#include "loop/loop.hpp"

namespace pgokit::test {
namespace {

class Building : public Loop {
 protected:
  // A program and a static library. The program prints what its build decided.
  void write_cmake_project() const {
    write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.16)
project(tiny C)
include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_FLAGS "-Wall -Werror")
check_c_source_compiles("int main(int n, char** v) { return n > 5 && *v; }" HAVE_FEATURE)
add_compile_options(-Wall -Werror)
add_link_options(-Werror)
add_library(part STATIC part.c)
add_executable(tiny main.c)
target_link_libraries(tiny part)
target_compile_definitions(tiny PRIVATE FEATURE=0${HAVE_FEATURE} FLAVOUR=${FLAVOUR})
)");
    write("part.c", "volatile int sink;\nvoid part(void) { ++sink; }\n");
    write("main.c", R"(#include <stdio.h>
#if !defined(NDEBUG) || !defined(__OPTIMIZE__)
#error not a release build
#endif
#ifndef OUTSIDE
#define OUTSIDE 0
#endif
void part(void);
int main(void) {
  for (volatile int turn = 0; turn < 1000; ++turn) part();
  printf("feature %d flavour %d outside %d\n", FEATURE, FLAVOUR, OUTSIDE);
}
)");
    write("pgo.toml",
          "[build]\ntargets = ['tiny']\nargs = ['-DFLAVOUR=7']\n"
          "[[workload]]\nname = 'job'\ncommand = ['{program}']\n");
  }

  std::string output_of(const Json& result, const std::string& variant) const {
    return must({result.at("variants").at(variant).at("program").get<std::string>()}).out;
  }
};

TEST_F(Building, CMakeProjectKeepsItsFlagsAndProbes) {
  write_cmake_project();
  const Json result =
      must({"pgo", "run", "--json", "--budget", "1ms"}, {{"CFLAGS", "-DOUTSIDE=3"}}).json();
  for (const char* variant : {"release", "instrumented", "pgo"})
    EXPECT_EQ(output_of(result, variant), "feature 1 flavour 7 outside 3\n") << variant;
  EXPECT_EQ(result["variants"]["pgo"]["freshness"]["share"], 1);
  EXPECT_EQ(stored_count("part"), 1000);
  EXPECT_EQ(must({"ls", "-A"}).out, ".pgo\nCMakeLists.txt\nmain.c\npart.c\npgo.toml\nprofiles\n");
}

TEST_F(Building, IncrementalCMakeBuildKeepsItsEvidence) {
  write_cmake_project();
  must_pgo({"train"});
  const std::string program = result_of({"build"})["variants"]["pgo"]["program"];
  const auto built_at = fs::last_write_time(program);
  EXPECT_EQ(result_of({"check"})["share"], 1);
  EXPECT_EQ(fs::last_write_time(program), built_at);

  // Configuring again runs the probe again, now in the middle of a build.
  replace_in("CMakeLists.txt", "HAVE_FEATURE", "HAVE_ANOTHER");
  EXPECT_EQ(output_of(result_of({"build"}), "pgo"), "feature 1 flavour 7 outside 0\n");

  replace_in("part.c", "++sink;", "if (sink < 5) ++sink;");
  const Ran stale = pgo({"check", "--json"});
  ASSERT_EQ(stale.status, 1) << stale;
  EXPECT_THAT(column(stale.json()["lost"], "name"), ElementsAre("part"));
}

TEST_F(Building, CMakeWithMakefiles) {
  write_cmake_project();
  replace_in("pgo.toml", "args = [", "args = ['-G', 'Unix Makefiles', ");
  must_pgo({"train"});
  EXPECT_EQ(result_of({"build"})["variants"]["pgo"]["freshness"]["share"], 1);
}

TEST_F(Building, ChangedProfileRebuildsUnderCcache) {
  write_cmake_project();
  replace_in("pgo.toml", "args = [", "args = ['-DCMAKE_C_COMPILER_LAUNCHER=ccache', ");
  const Environment cache = {{"CCACHE_DIR", root / "cache"}};
  const auto profile_in_program = [&] {
    const Json profile = must({"pgo-train", "--json"}, cache).json()["profile"];
    const Json built = must({"pgo-build", "--json"}, cache).json()["variants"]["pgo"];
    EXPECT_EQ(built["freshness"]["share"], 1);
    EXPECT_EQ(result_of({"inspect", built["program"]})["profile"],
              fs::path(profile.get<std::string>()).filename().string());
    return profile;
  };
  const Json first = profile_in_program();
  replace_in("pgo.toml", "['{program}']", "['sh', '-c', '{program}; {program}']");
  EXPECT_NE(profile_in_program(), first);
}

TEST_F(Building, CompilerSeesOnlyProfileFlagsAdded) {
  write_script("logging-clang", "case $* in *main.c*) echo \"$@\" >> " +
                                    shell_quote((root / "calls").string()) +
                                    ";; esac\nexec clang-22 \"$@\"");
  write_tiny("cc = '" + (root / "logging-clang").string() + "'\n" + add_workload);
  must_pgo({"train"});
  write("calls", "");
  must_pgo({"build", "--variants", "release,pgo"});
  const std::string text = read("calls");
  const auto calls = split(text, "\n");
  ASSERT_EQ(calls.size(), 2);
  EXPECT_EQ(calls[0], "-O2 main.c -o tiny");
  ASSERT_TRUE(calls[1].starts_with(calls[0]));
  const std::string added(calls[1].substr(calls[0].size()));
  EXPECT_THAT(added, HasSubstr(" -fprofile-use="));
  EXPECT_THAT(added, Not(testing::ContainsRegex(" -(O|D|g|flto|march|fprofile-generate)")));
}

TEST_F(Building, BuildNeverTrains) {
  write_tiny(script_workload);
  write_job("echo ran >> runs");
  EXPECT_THAT(expect_error({"build"}, 3, "no-profile").err, HasSubstr("pgo-train"));
  must_pgo({"train"});
  const std::string stored = stored_files();
  const Json result = must({"pgo-build", "--json"}).json();
  EXPECT_EQ(result["chosen"], "pgo");
  EXPECT_EQ(must({result["variants"]["pgo"]["program"].get<std::string>(), "add", "3"}).out, "3\n");
  EXPECT_EQ(read("runs"), "ran\n");
  EXPECT_EQ(stored_files(), stored);
}

TEST_F(Building, WarningsReachTheLogWithoutTheEvidence) {
  write_c_project("#warning mind the gap\n" + two_modes, add_workload);
  must_pgo({"train"});
  must_pgo({"build"});
  const std::string log = read(".pgo/logs/build-pgo.log");
  EXPECT_THAT(log, HasSubstr("mind the gap"));
  EXPECT_THAT(log, Not(HasSubstr("add_many")));
}

TEST_F(Building, ObjectsThatTheUserBuiltEarlierAreNotReused) {
  write_tiny();
  write("src/Makefile", "CFLAGS = -O2\ntiny: main.o\n\t$(CC) $^ -o $@\n");
  replace_in("pgo.toml", R"(["cc", "-O2", "main.c", "-o", "tiny"])", "['make']");
  must({"make", "-C", "src", "CC=clang-22"});
  must_pgo({"train"});
  EXPECT_EQ(stored_count("add"), 1000);
  EXPECT_EQ(result_of({"check"})["share"], 1);
}

TEST_F(Building, OwnVariantGetsItsFlags) {
  write_c_project(
      "#include <stdio.h>\n#ifndef N\n#define N 0\n#endif\nint main(void) { printf(\"%d\", N); }",
      "[variant.five]\nflags = ['-DN=5']\n" + add_workload);
  const Json result = result_of({"build", "--variants", "release,five"});
  EXPECT_EQ(output_of(result, "release"), "0");
  EXPECT_EQ(output_of(result, "five"), "5");
}

TEST_F(Building, HandWrittenProbesAnswerAlikeInEveryVariant) {
  write_tiny();
  replace_in("pgo.toml", R"(["cc", "-O2", "main.c", "-o", "tiny"])", "['./build.sh']");
  write("src/try.c", "int main(int n, char** v) { return n > 5 && *v; }\n");
  write("src/empty.s", "");
  write_script("src/build.sh", R"(probe() { cc -Wall -Werror "$@" > /dev/null; echo $? >> answers; }
probe try.c -o try
probe -c try.c
probe try.o -o try
probe -E try.c
probe -c empty.s
probe -fPIC -shared try.c -o try.so
probe -x c - -o try < try.c
probe -r try.o -o partial.o
probe try.c -labsent -o try
cc -O2 main.c -o tiny)");
  must_pgo({"train"});
  must_pgo({"build", "--variants", "release,pgo"});
  for (const std::string variant : {"release", "instrumented", "pgo"})
    EXPECT_EQ(read(".pgo/build/" + variant + "/answers"), "0\n0\n0\n0\n0\n0\n0\n0\n1\n") << variant;
}

TEST_F(Building, InterruptedBuildIsNotTakenForAWholeOne) {
  write_tiny();
  replace_in("pgo.toml", R"(["cc", "-O2", "main.c", "-o", "tiny"])", "['./build.sh']");
  write_script("src/build.sh", R"([ -e tiny ] && exit
if [ -n "$INTERRUPT" ]; then touch tiny; kill -INT $INTERRUPT; sleep 600; fi
cc -O2 main.c -o tiny)");
  EXPECT_EQ(shell("INTERRUPT=$$ exec pgo-train").status, 130);
  EXPECT_FALSE(fs::exists(root / "profiles"));
  must_pgo({"train"});
  EXPECT_EQ(stored_count("add"), 1000);
}

}  // namespace
}  // namespace pgokit::test
