// The variants beyond plain PGO, and the search among them, with real compilers.
#include "builder/finishing.hpp"
#include "sandbox/sandbox.hpp"
#include "support/text.hpp"

namespace pgokit::test {
namespace {

class Variants : public Sandbox {
 protected:
  // The program reports a shorter time if `twice` was inlined across files, which only LTO does.
  void write_project(const std::string& compiler, const std::string& more = "") const {
    write("src/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.19)
project(tiny C)
add_compile_options(-Wall -Werror)
add_library(part STATIC part.c)
add_executable(tiny main.c)
target_link_libraries(tiny part)
install(TARGETS tiny part)
find_package(pgokit QUIET)
if(pgokit_FOUND)
  pgo_optimize(TARGET tiny PROFILES ../profiles)
endif()
)");
    write("src/part.c", "int twice(int x) { return 2 * x; }\n");
    write("src/main.c", R"(#include <stdio.h>
#include <stdlib.h>
int twice(int x);
int main(int argc, char** argv) {
  volatile int sum = 0;
  for (int n = atoi(argv[argc - 1]); n > 0; --n) sum += twice(n);
  return printf("%d\n", sum) < 0;
}
)");
    write_script("job.sh", R"("$@" || exit
time=10
objdump --disassemble=main "$1" | grep -q '<twice>' || time=5
echo iteration $time ms >> "$PGOKIT_REPORT")");
    write("pgo.toml", "source = 'src'\n[build]\nprogram = 'tiny'\ncc = '" + compiler + R"('
[[workload]]
name = "job"
command = ["./job.sh", "{program}", "{n}"]
train = { n = 1000 }
eval = { n = 2000 }
)" + more);
  }

  Json built(const std::string& variant) const {
    must_pgo({"train", "--variants", variant});
    return must_pgo({"build", "--json"}).json()["variants"][variant];
  }

  bool has_lto(const fs::path& program) const {
    return !contains(must({"objdump", "--disassemble=main", program}).out, "<twice>");
  }
};

TEST_F(Variants, LtoTakesEffectAndLeavesNoBitcodeInLibraries) {
  for (const char* compiler : {"clang-22", "gcc-12"}) {
    write_project(compiler);
    const Json variant = built("pgo-lto");
    EXPECT_TRUE(has_lto(variant["program"])) << compiler;
    EXPECT_EQ(variant["freshness"]["share"], 1);
    EXPECT_FALSE(builder::has_bitcode(root / ".pgo/build/pgo-lto/libpart.a"));
    must({"cc", "src/main.c", ".pgo/build/pgo-lto/libpart.a", "-fno-lto", "-o", "by-hand"});

    // A relink must see the archive as the compiler made it.
    write("src/main.c", read("src/main.c") + "\n");
    EXPECT_TRUE(has_lto(must_pgo({"build", "--json"}).json()["variants"]["pgo-lto"]["program"]));
  }
}

TEST_F(Variants, ContextSensitiveProfileIsTrainedAndNeverByABuild) {
  write_project("clang-22");
  must_pgo({"train"});
  EXPECT_EQ(pgo({"build", "--variants", "cspgo-lto", "--json"}).error_code(), "no-profile");
  EXPECT_EQ(built("cspgo-lto")["freshness"]["share"], 1);
  const std::string profile =
      Json::parse(read("profiles/manifest.json"))["variants"]["cspgo-lto"]["profile"];
  EXPECT_THAT(
      must({"llvm-profdata-22", "show", "--showcs", "--all-functions", "profiles/" + profile}).out,
      HasSubstr("main:"));
}

TEST_F(Variants, MesonArchivesBitcodeWithTheCompilersOwnTools) {
  write_project("clang-22");
  fs::remove(root / "src/CMakeLists.txt");
  write("src/meson.build",
        "project('tiny', 'c')\nexecutable('tiny', 'main.c', link_with: static_library('part', "
        "'part.c'))\n");
  const Json result =
      must_pgo({"run", "--json", "--budget", "10ms", "--search-budget", "1ms"}).json();
  EXPECT_EQ(result["chosen"], "lto") << result["findings"];
}

TEST_F(Variants, GccHasNoContextSensitiveProfile) {
  write_project("gcc-12");
  EXPECT_EQ(pgo({"train", "--variants", "cspgo-lto", "--json"}).error_code(),
            "unsupported-variant");
}

TEST_F(Variants, BoltIsAppliedAgainByEachBuild) {
  for (const char* compiler : {"clang-22", "gcc-12"}) {
    write_project(compiler);
    const std::string program = built("bolt")["program"];
    must_pgo({"build"});
    EXPECT_THAT(must_pgo({"inspect", program, "--json"}).json()["build"],
                testing::Contains("bolt"));
    EXPECT_EQ(must({program, "3"}).out, "12\n");
  }
}

TEST_F(Variants, LtoThatTheLinkNeverSawIsRefused) {
  write_project("clang-22");
  write("pgo.toml", R"(source = "src"
build = { program = "tiny", command = ["sh", "-c", "cc -O2 -c *.c && /usr/bin/gcc -fno-lto *.o -o tiny"] }
workload = [{ name = "job", command = ["{program}", "3"] }]
)");
  EXPECT_EQ(pgo({"build", "--variants", "lto", "--json"}).error_code(), "step-not-applied");
}

TEST_F(Variants, TheWinnerIsReproducedWithoutSearching) {
  write_project("clang-22", "[variant.native]\noptimize = true\nflags = ['-DMINE']\n");
  const Json result = must_pgo({"run", "--json", "--budget", "10ms"}).json();
  ASSERT_EQ(result["chosen"], "lto") << result;
  EXPECT_EQ(result["verdict"], "ship");
  EXPECT_EQ(result["variants"]["native"]["steps"], Json{"lto"});
  EXPECT_THAT(must_pgo({"report"}).out, HasSubstr("Opt-in gains"));

  must_pgo({"clean"});
  EXPECT_THAT(must_pgo({"train"}).err, Not(HasSubstr("Racing")));
  EXPECT_TRUE(has_lto(must_pgo({"build", "--json"}).json()["variants"]["lto"]["program"]));
}

TEST_F(Variants, TheModuleBuildsTheChosenOneAndInstallsNoBitcode) {
  write_project("clang-22");
  built("cspgo-lto");
  must({"cmake", "-S", "src", "-B", "mine", "-DCMAKE_BUILD_TYPE=Release",
        "-DCMAKE_C_COMPILER=clang-22", "-DPGO_MODE=USE"});
  must({"cmake", "--build", "mine"});
  must({"cmake", "--install", "mine", "--prefix", root / "prefix"});
  EXPECT_TRUE(has_lto(root / "prefix/bin/tiny"));
  EXPECT_TRUE(builder::has_bitcode(root / "mine/libpart.a"));
  EXPECT_FALSE(builder::has_bitcode(root / "prefix/lib/libpart.a"));
}

TEST_F(Variants, TheModuleClaimsNoProfileForLtoAlone) {
  write_project("clang-22");
  must_pgo({"train", "--variants", "lto"});
  must({"cmake", "-S", "src", "-B", "mine", "-DCMAKE_BUILD_TYPE=Release",
        "-DCMAKE_C_COMPILER=clang-22", "-DPGO_MODE=USE"});
  must({"cmake", "--build", "mine"});
  EXPECT_TRUE(has_lto(root / "mine/tiny"));
  EXPECT_THAT(must_pgo({"inspect", "mine/tiny", "--json"}).json()["build"],
              Not(testing::Contains("pgo")));
}

TEST_F(Variants, ACandidateWithOtherOutputIsDropped) {
  write_project("gcc-12");
  write("job.sh", read("job.sh") + "\n[ $time = 10 ] || echo miscompiled\n");
  const Ran ran = must_pgo({"run", "--json", "--budget", "10ms", "--search-budget", "1ms"});
  EXPECT_EQ(ran.json()["chosen"], "release");
  EXPECT_THAT(ran.finding_codes(), testing::Contains("candidate-failed"));
}

TEST_F(Variants, AWinnerThatFailsOnHeldOutInputIsWithdrawn) {
  write_project("gcc-12");
  must_pgo({"train"});
  write("job.sh", read("job.sh") + "\n[ $time$2 != 52000 ] || echo miscompiled\n");
  EXPECT_EQ(pgo({"run", "--json", "--budget", "10ms", "--search-budget", "1ms"}).error_code(),
            "output-differs");
  EXPECT_EQ(must_pgo({"build", "--json"}).json()["chosen"], "pgo");
  EXPECT_EQ(pgo({"build", "--variants", "lto", "--json"}).error_code(), "broken-variant");
}

TEST_F(Variants, TimingOtherVariantsKeepsTheChoice) {
  write_project("gcc-12");
  built("pgo-lto");
  const Ran ran = must_pgo({"run", "--variants", "pgo", "--json", "--budget", "10ms"});
  EXPECT_THAT(ran.finding_codes(), testing::Contains("stored-choice"));
  EXPECT_EQ(must_pgo({"build", "--json"}).json()["chosen"], "pgo-lto");
}

TEST_F(Variants, WithheldFunctionsStayOutOfARenewedProfile) {
  for (const char* compiler : {"clang-14", "clang-22", "gcc-12"}) {
    write_project(compiler);
    write("src/part.c",
          read("src/part.c") +
              "__attribute__((constructor)) void once(void) { static volatile int x; x = x + 1; }");
    must_pgo({"train", "--variants", "pgo"});
    Json manifest = Json::parse(read("profiles/manifest.json"));
    manifest["chosen"] = "pgo+withheld";
    manifest["variants"]["pgo+withheld"] = manifest["variants"]["pgo"];
    manifest["variants"]["pgo+withheld"]["candidate"]["withheld"] = Json::array({"job"});
    write("profiles/manifest.json", manifest.dump());

    must_pgo({"train"});
    const std::string profile =
        Json::parse(read("profiles/manifest.json"))["variants"]["pgo+withheld"]["profile"];
    const std::string functions =
        must_pgo({"inspect", "profiles/" + profile, "--json"}).json()["hot_functions"].dump();
    EXPECT_THAT(functions, testing::AllOf(HasSubstr("once"), Not(HasSubstr("twice")))) << compiler;
    EXPECT_EQ(must_pgo({"check", "--json"}).json()["share"], 1);
  }
}

TEST_F(Variants, ReleaseIsBestWhenNothingWins) {
  write_project("gcc-12");
  write_script("job.sh", R"("$@" && echo iteration 10 ms >> "$PGOKIT_REPORT")");
  const Ran ran = pgo({"run", "--json", "--budget", "10ms", "--gate"});
  EXPECT_EQ(ran.status, 1) << ran;
  EXPECT_EQ(ran.json()["chosen"], "release");
  EXPECT_EQ(ran.json()["verdict"], "hold");
  EXPECT_EQ(must_pgo({"build", "--json"}).json()["chosen"], "release");
}

TEST_F(Variants, CargoTrainsLtoOnItsOwnProfile) {
  write("Cargo.toml", "[package]\nname = 'tiny'\nversion = '0.1.0'\nedition = '2021'\n");
  write("src/main.rs",
        R"(fn main() { println!("{}", std::env::args().map(|word| word.len()).min().unwrap()); })");
  write("pgo.toml",
        "build.program = 'tiny'\nworkload = [{ name = 'job', command = ['{program}', 'a'] }]\n");
  const Json variant = built("pgo-lto");
  EXPECT_EQ(variant["steps"], (Json{"pgo", "lto"}));
  EXPECT_EQ(variant["freshness"]["share"], 1);
  EXPECT_EQ(must({built("bolt")["program"].get<std::string>(), "abc"}).out, "3\n");
}

}  // namespace
}  // namespace pgokit::test
