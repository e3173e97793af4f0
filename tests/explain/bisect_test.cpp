#include "explain/project.hpp"

namespace pgokit::test {
namespace {

class Bisect : public Explaining {
 protected:
  std::string commit(const std::string& subject) const {
    return must_shell("git add -A; git commit -q --allow-empty -m " + subject +
                      "; git rev-parse HEAD");
  }

  // The source is a subfolder of the repository.
  void start_history() const {
    write_costing("0");
    must_shell("git init -q -b main");
    commit("first");
    must_shell("git tag v1");
  }

  // main is slow, and the branch `stable`, tagged v2, has a speed fix. Gives the fork.
  std::string fork_with_a_fix() const {
    write_costing("1");
    must_shell("git init -q -b main");
    std::string fork = commit("first");
    must_shell("git checkout -q -b stable");
    write("src/main.c", costing("0"));
    commit("fix");
    must_shell("git tag v2; git checkout -q main");
    return fork;
  }

  std::string state_of_repository() const {
    return must_shell("find .git src -type f | sort | xargs cksum");
  }
};

TEST_F(Bisect, FindsOneCMakeOptionAmongEight) {
  write("src/main.c", costing("F"));
  write("src/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(tiny C)
add_executable(tiny main.c)
foreach(name A B C D E F G H)
  option(USE_${name} "" OFF)
  if(USE_${name})
    target_compile_definitions(tiny PRIVATE ${name})
  endif()
endforeach()
)");
  write("pgo.toml", "source = 'src'\n[build]\nprogram = 'tiny'\n" + plain_workload + R"(
[variant.wheel]
args = ["-DUSE_A=ON", "-DUSE_B=ON", "-DUSE_C=ON", "-DUSE_D=ON",
        "-DUSE_E=ON", "-DUSE_F=ON", "-DUSE_G=ON", "-DUSE_H=ON"]
)");
  const Json result = result_of({"bisect", "release", "wheel"});
  EXPECT_EQ(result["culprits"], Json({"-DUSE_F=ON"}));
  EXPECT_LE(result["builds"], 6);
  EXPECT_NEAR(result["share"], 1, 1e-6);
  EXPECT_NEAR(result["slowdown"]["value"], 1.5, 1e-6);
  EXPECT_EQ(must_shell("ls .pgo/build | xargs"), "release wheel");

  const Json differences = result_of({"bench"})["differences"];
  const Json options = entry(differences, "aspect", "build options");
  EXPECT_EQ(options["added"].size(), 8U) << options;
  EXPECT_THAT(options["removed"], Contains("USE_F=OFF"));
  EXPECT_THAT(entry(differences, "aspect", "compile flags")["added"], Contains("-DF"));
  EXPECT_EQ(differences.size(), 2U) << differences;
}

TEST_F(Bisect, FindsAFlagThatHurtsOnlyWithOneCompilerPastFailingBuilds) {
  write_costing("defined SLOW && !defined __clang__", R"([variant.bad]
cc = "gcc"
flags = ["-DNEEDS", "-DSLOW", "-DGIVES"]
)");
  replace_in("pgo.toml", "[build]", "[build]\ncc = 'clang-22'");
  write("src/main.c", read("src/main.c") + "#if NEEDS && !GIVES\n#error\n#endif\n");
  const Ran ran = briefly({"bisect", "release", "bad", "--json"});
  EXPECT_EQ(ran.json()["culprits"], Json({"cc=gcc", "-DSLOW"})) << ran;
  EXPECT_THAT(ran.finding_codes(), ElementsAre("builds-skipped"));
}

TEST_F(Bisect, FindsASlowdownOfOneConfigurationAndHeedsChecks) {
  write_c_project(costing("SLOW"), R"([[workload]]
name = "hurt"
command = ["{program}"]
[[workload]]
name = "steady"
command = ["sh", "-c", "echo ok; printf 'iteration 5 ms\\niteration 5 ms\\n' > $PGOKIT_REPORT"]
check = ["grep", "-q", "ok", "{stdout}"]
[variant.bad]
flags = ["-DSLOW", "-DOTHER"]
)");
  const Json result = result_of({"bisect", "release", "bad"});
  EXPECT_EQ(result["culprits"], Json({"-DSLOW"}));
  EXPECT_EQ(result["configurations"], Json({"hurt"}));
}

TEST_F(Bisect, SaysWhenThereIsNothingToFind) {
  write_costing("SLOW",
                "[variant.same]\nflags = ['-DA', '-DB']\n[variant.slow]\nflags = ['-DSLOW']\n");
  const Json same = result_of({"bisect", "release", "same"});
  EXPECT_EQ(same["outcome"], "no-difference");
  EXPECT_EQ(same["culprits"], Json::array());
  EXPECT_EQ(same["builds"], 0);
  EXPECT_THAT(briefly({"bisect", "slow", "release"}).out, HasSubstr("release is faster than slow"));
}

TEST_F(Bisect, RefusesWhatItCannotTakeApart) {
  write_costing("0",
                "[variant.old]\nprebuilt = '/bin/true'\n[variant.broken]\nflags = ['-fno']\n"
                "[variant.tagged]\nrevision = 'v1'\n");
  expect_error({"bisect", "release", "old"}, 2, "cannot-bisect");
  expect_error({"bisect", "release", "pgo"}, 2, "cannot-bisect");
  expect_error({"bisect", "release", "olf"}, 2, "unknown-variant");
  expect_error({"bisect", "release", "broken"}, 3, "build-failed");
  expect_error({"bisect", "release", "tagged"}, 2, "no-repository");
  must_shell("git init -q");
  expect_error({"bisect", "release", "tagged"}, 2, "unknown-revision");
}

TEST_F(Bisect, FindsTheCommitAndLeavesTheRepositoryAlone) {
  start_history();
  commit("harmless");
  write("src/main.c", costing("1"));
  const std::string cause = commit("cause");
  write("src/main.c", "broken");
  commit("broken");
  write("src/main.c", costing("2"));
  for (const char* subject : {"mended", "later", "last"}) commit(subject);
  write("src/staged.txt", "");
  must_shell("git add src/staged.txt");
  write("src/main.c", "work in progress");

  const std::string before = state_of_repository();
  // As in a git hook.
  const Ran ran = must({"pgo", "bisect", "v1", "HEAD", "--json", "--budget", "1ms"},
                       {{"GIT_DIR", root / ".git"}, {"GIT_INDEX_FILE", root / ".git/index"}});
  EXPECT_EQ(ran.json()["culprits"], Json({cause})) << ran;
  EXPECT_THAT(ran.finding_codes(), ElementsAre("builds-skipped"));
  EXPECT_EQ(state_of_repository(), before);
}

TEST_F(Bisect, LooksInsideAMerge) {
  start_history();
  must_shell("git checkout -q -b topic");
  commit("before");
  write("src/main.c", costing("1"));
  const std::string cause = commit("cause");
  commit("after");
  must_shell("git checkout -q main");
  commit("meanwhile");
  must_shell("git merge -q --no-ff -m merge topic");
  EXPECT_EQ(result_of({"bisect", "v1", "main"})["culprits"], Json({cause}));
}

TEST_F(Bisect, BlamesNoCommitForAGainOnAnotherBranch) {
  const std::string fork = fork_with_a_fix();
  const auto expect_the_fork = [&](const std::string& bad) {
    const Ran ran = briefly({"bisect", "v2", bad, "--json"});
    EXPECT_THAT(ran.json()["culprits"][0].get<std::string>(), HasSubstr("..")) << ran;
    ASSERT_THAT(ran.finding_codes(), ElementsAre("gain-on-good-side"));
    EXPECT_THAT(ran.out, HasSubstr("at " + fork.substr(0, 12)));
  };
  expect_the_fork("release");
  for (const char* subject : {"innocent", "later"}) commit(subject);
  expect_the_fork("main");
}

TEST_F(Bisect, FindsTheCommitThatLostAMergedGain) {
  fork_with_a_fix();
  for (const char* subject : {"one", "two", "three", "four"}) commit(subject);
  must_shell("git merge -q --no-ff -m merge stable");
  write("src/main.c", costing("2"));
  const std::string cause = commit("cause");
  EXPECT_EQ(result_of({"bisect", "v2", "main"})["culprits"], Json({cause}));
}

TEST_F(Bisect, FindsTheCommitAfterAHarmlessFork) {
  start_history();
  must_shell("git checkout -q -b stable");
  commit("harmless");
  must_shell("git checkout -q main");
  write("src/main.c", costing("1"));
  const std::string cause = commit("cause");
  EXPECT_EQ(result_of({"bisect", "stable", "main"})["culprits"], Json({cause}));
}

TEST_F(Bisect, BlamesNoCommitOfAnUnrelatedHistory) {
  start_history();
  must_shell("git checkout -q --orphan other");
  write("src/main.c", costing("1"));
  commit("root");
  EXPECT_THAT(briefly({"bisect", "v1", "other", "--json"}).finding_codes(),
              ElementsAre("no-single-commit"));
}

TEST_F(Bisect, CanBlameUncommittedChanges) {
  start_history();
  commit("harmless");
  write("src/main.c", costing("1"));
  EXPECT_EQ(result_of({"bisect", "v1", "release"})["culprits"], Json({"uncommitted changes"}));
}

TEST_F(Bisect, StepsAroundACommitWhoseSetUpFails) {
  write_costing("0", "setup = ['sh', '-c', '! grep -q poison \"$0\"', '{program}']\n");
  must_shell("git init -q");
  const std::string first = commit("first");
  write("src/main.c", costing("0") + "const char* text = \"poison\";\n");
  commit("poisoned");
  write("src/main.c", costing("0"));
  commit("mended");
  write("src/main.c", costing("1"));
  const std::string cause = commit("cause");
  const Ran ran = briefly({"bisect", first, "HEAD", "--json"});
  EXPECT_EQ(ran.json()["culprits"], Json({cause})) << ran;
  EXPECT_THAT(ran.finding_codes(), ElementsAre("builds-skipped"));
}

TEST_F(Bisect, ARevisionCanBeARemoteBranchOfAShallowClone) {
  write_costing("1", "[variant.old]\nrevision = 'origin/old'\n");
  must_shell("git init -q -b old");
  commit("slow");
  must_shell("git checkout -q -b main");
  write("src/main.c", costing("0"));
  commit("fast");
  must_shell("git clone -q --depth 1 --no-single-branch file://$PWD clone");
  EXPECT_NEAR(result_of({"bench", "--config", "clone/pgo.toml"})["comparisons"][0]["speedup"],
              1 / 1.5, 1e-6);
}

TEST_F(Bisect, ARevisionIsBuiltWithItsOwnCommitOfASubmodule) {
  write_costing("SLOW", "[variant.old]\nrevision = 'v1'\n");
  write("src/main.c", "#include \"part/speed.h\"\n" + read("src/main.c"));
  write("upstream/speed.h", "#define SLOW 1\n");
  must_shell(R"((cd upstream; git init -q; git add -A; git commit -qm slow)
git init -q; git -c protocol.file.allow=always submodule -q add "$PWD/upstream" src/part
rm -rf upstream; git add -A; git commit -qm first; git tag v1
cd src/part; : > speed.h; git commit -qam fast)");
  const Json result = result_of({"bench"});
  EXPECT_NEAR(result["comparisons"][0]["speedup"], 1 / 1.5, 1e-6);
  EXPECT_THAT(column(result["differences"], "aspect"), ElementsAre("origin"));
}

}  // namespace
}  // namespace pgokit::test
