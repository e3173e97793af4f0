// A profile that no longer fits, or never did, is not applied silently.
#include "loop/loop.hpp"

namespace pgokit::test {
namespace {

class Fresh : public Loop {
 protected:
  // add() and its loop each have 48% of the weight; mix() and its loop, 2%.
  void train_with(const std::string& flag = "-Wall") const {
    write_tiny(R"([train]
normalize = false
[[workload]]
name = "job"
command = ["sh", "-c", "{program} add 9600; {program} mix 400"]
)");
    replace_in("pgo.toml", R"("-O2")", "'-O2', '" + flag + "'");
    must_pgo({"train"});
  }

  void change_hot_function() const {
    replace_in("src/main.c", "sink += 1;", "if (sink < 9) sink += 1;");
  }

  fs::path profile() const {
    return root / "profiles" / manifest()["profile"]["file"].get<std::string>();
  }
};

TEST_F(Fresh, BlankLinesAndNewFunctionsLoseNothing) {
  train_with();
  write("src/main.c", "\n\nint added(int n) { return n ? 1 : 2; }\n" + two_modes);
  const Json result = result_of({"check"});
  EXPECT_EQ(result["share"], 1);
  EXPECT_EQ(result["fresh"], true);
  EXPECT_EQ(result["threshold"], 0.9);
  EXPECT_EQ(result["lost"].size(), 0);
}

TEST_F(Fresh, ChangedHotFunctionIsNamedWhateverTheWarningFlags) {
  for (const std::string flag : {"-Wall", "-w", "-Werror"}) {
    SCOPED_TRACE(flag);
    train_with(flag);
    change_hot_function();
    const Ran checked = pgo({"check", "--json"});
    ASSERT_EQ(checked.status, 1) << checked;
    EXPECT_NEAR(checked.json()["share"].get<double>(), 0.52, 0.01);
    EXPECT_THAT(column(checked.json()["lost"], "name"), ElementsAre("add [main.c]"));
    EXPECT_THAT(expect_error({"build"}, 3, "stale-profile").err, HasSubstr("add [main.c]"));
  }
}

TEST_F(Fresh, RenamedFunctionIsLost) {
  train_with();
  replace_in("src/main.c", "add_many", "add_lots");
  const Ran ran = pgo({"check"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, testing::ContainsRegex("48.0% +add_many"));
}

TEST_F(Fresh, SmallLossBuildsWithAFinding) {
  train_with("-Werror");
  replace_in("src/main.c", "sink ^= 3;", "if (sink < 9) sink ^= 3;");
  const Json result = result_of({"build"});
  EXPECT_NEAR(result["variants"]["pgo"]["freshness"]["share"].get<double>(), 0.98, 0.005);
  EXPECT_THAT(column(result["findings"], "code"), ElementsAre("partly-stale", "unmeasured"));
  EXPECT_EQ(pgo({"check"}).status, 0);
  EXPECT_EQ(pgo({"check", "--threshold", "99%"}).status, 1);
}

TEST_F(Fresh, OneLostFunctionOfOverFivePercentFailsTheCheck) {
  write_tiny("[[workload]]\nname = 'job'\ncommand = ['./job.sh', '{program}']\n");
  write_script("job.sh", R"("$1" add 860; "$1" mix 140)");
  must_pgo({"train"});
  replace_in("src/main.c", "sink ^= 3;", "if (sink < 9) sink ^= 3;");
  const Ran ran = pgo({"check", "--json"});
  EXPECT_NEAR(ran.json()["share"].get<double>(), 0.93, 0.005);
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(pgo({"check", "--threshold", "80%"}).status, 0);
}

TEST_F(Fresh, ThresholdCanBeLowered) {
  train_with();
  change_hot_function();
  expect_error({"bench"}, 3, "stale-profile");
  EXPECT_EQ(pgo({"build", "--threshold", "0.5"}).status, 0);
  replace_in("pgo.toml", "[train]", "[train]\nmin_freshness = 0.5");
  EXPECT_EQ(pgo({"check"}).status, 0);
}

TEST_F(Fresh, MovedOrClonedCheckoutKeepsItsWholeProfile) {
  write("first/main.c", two_modes);
  write("first/CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.16)\nproject(tiny C)\nadd_executable(tiny main.c)\n");
  write("first/pgo.toml", "[build]\ntargets = ['tiny']\n" + add_workload);
  must_pgo({"train", "--config", "first/pgo.toml"});
  must_pgo({"build", "--config", "first/pgo.toml"});
  fs::create_directory(root / "deep er");
  fs::rename(root / "first", root / "deep er/second");
  const Command check = {"check", "--config", "deep er/second/pgo.toml"};
  EXPECT_EQ(result_of(check)["share"], 1);
  fs::remove_all(root / "deep er/second/.pgo");
  EXPECT_EQ(result_of(check)["share"], 1);
}

TEST_F(Fresh, AnotherProjectsProfileIsRefused) {
  train_with("-w");
  write("src/main.c", "int main(void) { return 0; }");
  expect_error({"build"}, 3, "stale-profile");
  replace_in("pgo.toml", R"(name = "tiny")", "name = 'other'");
  EXPECT_THAT(expect_error({"build"}, 3, "foreign-profile").err, HasSubstr("'tiny'"));
}

TEST_F(Fresh, DamagedOrMissingProfileIsRefusedUntilTrainedAgain) {
  train_with();
  fs::resize_file(profile(), 100);
  expect_error({"build"}, 3, "damaged-profile");
  expect_error({"check"}, 3, "damaged-profile");
  EXPECT_EQ(pgo({"doctor"}).status, 3);
  must_pgo({"train"});
  EXPECT_EQ(result_of({"check"})["share"], 1);
  fs::remove(profile());
  EXPECT_THAT(expect_error({"build"}, 3, "damaged-profile").err, HasSubstr("missing"));
}

TEST_F(Fresh, UnreadableOrNewerManifestIsRefused) {
  train_with();
  replace_in("profiles/manifest.json", R"("format": 1)", R"("format": 99)");
  expect_error({"build"}, 3, "newer-format");
  write("profiles/manifest.json", "<<<<<<< HEAD\n");
  EXPECT_THAT(expect_error({"build"}, 3, "bad-manifest").err, HasSubstr("manifest.json"));
}

TEST_F(Fresh, AnotherCompilersProfileIsRefused) {
  for (const auto& [trainer, builder] :
       {std::pair{"clang-14", "clang-22"}, {"clang-22", "clang-14"}}) {
    write_tiny();
    must({"pgo-train"}, {{"CC", trainer}});
    EXPECT_EQ(must({"pgo", "check", "--json"}, {{"CC", trainer}}).json()["share"], 1);
    const Ran ran = run({"pgo-build", "--json"}, {{"CC", builder}});
    EXPECT_EQ(ran.status, 3);
    EXPECT_EQ(ran.error_code(), "incompatible-profile");
    EXPECT_THAT(ran.err, testing::AllOf(HasSubstr("clang 14"), HasSubstr("clang 22")));
  }
}

TEST_F(Fresh, ChangedProfileReachesACompilerBehindCcache) {
  const Environment cache = {{"CCACHE_DIR", root / "cache"}};
  const auto code_when_trained_on = [&](const std::string& mode) {
    write_tiny("cc = 'ccache clang-22'\n" + replace_all(add_workload, "add", mode));
    replace_in("pgo.toml", R"(["cc", "-O2", "main.c", "-o", "tiny"])",
               "['sh', '-c', 'cc -O2 -c main.c && cc main.o -o tiny']");
    must({"pgo-train"}, cache);
    must({"pgo-build"}, cache);
    return read(".pgo/build/pgo/main.o");
  };
  const std::string first = code_when_trained_on("add");
  EXPECT_TRUE(code_when_trained_on("mix") != first);
  EXPECT_TRUE(code_when_trained_on("add") == first);
}

TEST_F(Fresh, InlineFunctionsAndTemplatesAreJudgedToo) {
  write_tiny("[[workload]]\nname = 'job'\ncommand = ['{program}']");
  replace_in("pgo.toml", R"("cc", "-O2", "main.c")", "'c++', '-O2', '-w', 'main.cpp'");
  write("src/main.cpp", R"(volatile int sink;
namespace box { template <class T> __attribute__((noinline)) void put(T n) { sink = n; } }
int main() { for (int turn = 0; turn < 1000 + sink * 0; ++turn) box::put(turn); })");
  must_pgo({"train"});
  EXPECT_EQ(result_of({"check"})["share"], 1);
  replace_in("src/main.cpp", "sink = n;", "if (sink != 7) sink = n;");
  const Ran ran = pgo({"check", "--json"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(column(ran.json()["lost"], "name"), ElementsAre("void box::put<int>(int)"));
}

}  // namespace
}  // namespace pgokit::test
