// A change redoes what depends on it, and nothing else.
#include "cache/cached.hpp"

namespace pgokit::test {
namespace {

class Changes : public Cached {
 protected:
  std::string plan() const {
    return must_pgo({"plan", "--variants", "release,instrumented,pgo"}).out;
  }

  // As a new variant would, it has only the cache to go by.
  void rebuild_release() const {
    fs::remove_all(area("release"));
    build("release");
  }
};

TEST_F(Changes, OneCommandConfiguresOnce) {
  write_project();
  ASSERT_EQ(run_briefly().status, 0);
  EXPECT_EQ(read("configured"), "x");
  EXPECT_EQ(shell("grep -rl " + area("instrumented").filename().string() +
                  " .pgo/build/pgo/ .pgo/build/release/")
                .out,
            "");
}

TEST_F(Changes, MesonsConfigurationIsCopiedToo) {
  write_c_sources();
  write_config("clang-22", write_build_file("meson") + "targets = ['tiny:executable']\n");
  write("src/meson.build",
        read("src/meson.build") +
            "run_command('sh', '-c', 'printf x >> ../configured', check: true)\n");
  ASSERT_EQ(run_briefly().status, 0);
  EXPECT_EQ(read("configured"), "x");
  EXPECT_EQ(reuse_of("pgo", "main"), Reuse::front_end);
  must({"meson", "configure", (area("pgo") / "build")});
}

TEST_F(Changes, AnOptionsNewDefaultReachesEveryVariant) {
  write_project();
  write("src/settings.in", "#cmakedefine01 TWICE\n#define FACTOR (1 + TWICE)\n");
  replace_in("src/CMakeLists.txt", "configure_file(", "option(TWICE \"\" OFF)\nconfigure_file(");
  build("release");
  EXPECT_THAT(output_of("release"), testing::StartsWith("14 "));
  replace_in("src/CMakeLists.txt", "OFF", "ON");
  EXPECT_THAT(plan(), HasSubstr("CMakeLists.txt changed"));
  build("release");
  EXPECT_THAT(output_of("release"), testing::StartsWith("28 "));
  EXPECT_EQ(reuse_of("release", "main"), Reuse::object);

  write_config("clang-22", "args = ['-GUnix Makefiles']\n");
  build("release");
  replace_in("src/CMakeLists.txt", "\"\" ON", "\"\" OFF");
  build("release");
  EXPECT_THAT(output_of("release"), testing::StartsWith("14 "));
}

TEST_F(Changes, ANewSourceThatAGlobFindsIsBuilt) {
  write_project("clang-22", "file(GLOB plugins plugins/*.cpp)");
  replace_in("src/CMakeLists.txt", "main.cpp", "main.cpp ${plugins}");
  must({"sh", "-c", "mkdir outside && ln -s ../outside src/plugins"});
  build("release");
  write("src/notes.txt", "");
  build("release");
  EXPECT_EQ(read("configured"), "x");
  write("src/plugins/hello.cpp", "#include <stdio.h>\nint said = puts(\"hello\");\n");
  EXPECT_THAT(plan(), HasSubstr("hello.cpp changed"));
  build("release");
  EXPECT_THAT(output_of("release"), testing::StartsWith("hello"));
  EXPECT_EQ(reuse_of("release", "main"), Reuse::object);
}

TEST_F(Changes, AVersionFromGitFollowsANewTag) {
  write_project("clang-22", R"(
execute_process(COMMAND git describe --tags WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
                OUTPUT_VARIABLE version)
configure_file(settings.in settings.hpp))");
  write("src/settings.in", "#define FACTOR 1 * @version@");
  const std::string commit = "git -c user.name=t -c user.email=t@t commit -q --allow-empty -m m";
  must({"sh", "-c", "cd src && git init -q && " + commit + " && git tag 1"});
  build("release");
  EXPECT_THAT(output_of("release"), testing::StartsWith("14 "));
  must({"sh", "-c", "cd src && " + commit + " && git tag 2"});
  build("release");
  EXPECT_THAT(output_of("release"), testing::StartsWith("28 "));
}

TEST_F(Changes, DepfilesLeadToEditedHeaders) {
  write_project();
  train();
  build("release");
  write("src/include/shape.hpp",
        read("src/include/shape.hpp") + "#define printf(...) puts(\"edited\")\n");
  EXPECT_THAT(plan(), HasSubstr("only what depends on src/include/shape.hpp, which changed"));
  build("release");
  EXPECT_EQ(output_of("release"), "edited\n");
}

TEST_F(Changes, AnEditThatKeepsTheFilesTimeIsSeen) {
  write_project();
  build("release");
  const auto time = fs::last_write_time(root / "src/shapes.cpp");
  replace_in("src/shapes.cpp", "FACTOR", "10");
  fs::last_write_time(root / "src/shapes.cpp", time);
  build("release");
  EXPECT_THAT(output_of("release"), testing::StartsWith("140 "));
}

TEST_F(Changes, AnEditThatChangesNoCountKeepsTheProfile) {
  write_project();
  const Json before = train().json()["profile"];
  write("src/shapes.cpp", read("src/shapes.cpp") + "int added() { return 1; }\n");
  EXPECT_EQ(train().json()["profile"], before);
}

TEST_F(Changes, ANewProfileDoesNotConfigureAgain) {
  write_project();
  ASSERT_EQ(run_briefly().status, 0);
  replace_in("pgo.toml", "100", "200");
  ASSERT_EQ(run_briefly().status, 0);
  EXPECT_EQ(read("configured"), "x");
}

TEST_F(Changes, AnIncludeFolderThatLeadsElsewhereIsSeen) {
  write_project("gcc-12", "include_directories(SYSTEM ../current)");
  write("src/settings.in", "#include <factor.h>\n");
  write("a/factor.h", "#define FACTOR 1\n");
  write("b/factor.h", "#define FACTOR 10\n");
  must({"ln", "-s", "a", "current"});
  build("release");
  must({"ln", "-sfn", "b", "current"});
  rebuild_release();
  EXPECT_THAT(output_of("release"), testing::StartsWith("140 "));
}

TEST_F(Changes, VariantsDoNotMixThroughFilesInTheSource) {
  write_project("clang-22", "set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_SOURCE_DIR}/lib)");
  write("src/settings.in", "");
  write("pgo.toml",
        read("pgo.toml") +
            "[variant.a]\nflags = ['-DFACTOR=1']\n[variant.b]\nflags = ['-DFACTOR=10']\n");
  for (int again = 0; again < 2; ++again) {
    write("src/main.cpp", read("src/main.cpp") + "\n");
    must_pgo({"build", "--variants", "a,b", "--jobs", "2"});
    EXPECT_THAT(output_of("a"), testing::StartsWith("14 "));
    EXPECT_THAT(output_of("b"), testing::StartsWith("140 "));
  }
}

TEST_F(Changes, AVariantsOwnProfileFlagIsLeftToTheCompiler) {
  write_project();
  const std::string profile = train().json()["profile"];
  write("pgo.toml",
        read("pgo.toml") + "[variant.hand]\nflags = ['-fprofile-use=" + profile + "']\n");
  build("hand");
  EXPECT_EQ(reuse_of("hand", "main"), Reuse::none);
}

TEST_F(Changes, ATrialOfLtoIsBuiltAgainToBeShipped) {
  write_project("clang-14");
  must_pgo({"train", "--variants", "cspgo-lto"});
  must_pgo({"bench", "--budget", "1ms"});
  EXPECT_EQ(reuse_of("pgo-lto", "main"), Reuse::front_end);
  build("pgo-lto");
  EXPECT_EQ(reuse_of("pgo-lto", "main"), Reuse::none);
}

TEST_F(Changes, AHeaderThatNowComesFirstIsSeen) {
  write_project();
  build("release");
  rebuild_release();
  EXPECT_EQ(reuse_of("release", "shapes"), Reuse::object);
  write("src/settings.hpp", "#define FACTOR 10\n");
  rebuild_release();
  EXPECT_THAT(output_of("release"), testing::StartsWith("140 "));
  EXPECT_EQ(reuse_of("release", "main"), Reuse::object);
}

TEST_F(Changes, AHeaderThatWasSoughtInVainIsSeen) {
  write_project();
  write("src/settings.in",
        "#if __has_include(<extra/big.hpp>)\n#define FACTOR 10\n#else\n#define FACTOR 1\n#endif\n");
  build("release");
  write("src/first/extra/big.hpp", "");
  rebuild_release();
  EXPECT_THAT(output_of("release"), testing::StartsWith("140 "));
}

TEST_F(Changes, WhatReadsTheClockIsNeverKept) {
  write_project();
  write("src/settings.in", "#define FACTOR 1\nconst char* made = __TIME__;\n");
  build("release");
  rebuild_release();
  EXPECT_EQ(reuse_of("release", "shapes"), Reuse::none);
}

TEST_F(Changes, MakeReusesTheObjectsOfOtherSourcesWithEitherCompiler) {
  for (const char* cc : {"clang-22", "gcc-12"}) {
    write_c_sources();
    write_config(cc, write_build_file("make"));
    train();
    write("src/main.c", read("src/main.c") + "int unused(void) { return 1; }\n");
    train();
    EXPECT_EQ(reuse_of("instrumented", "part"), Reuse::object) << cc;
    EXPECT_NE(reuse_of("instrumented", "main"), Reuse::object) << cc;
    EXPECT_EQ(stored_count("work"), 100) << cc;
    EXPECT_EQ(applied_share(), 1) << cc;
  }
}

TEST_F(Changes, AVariantThatDiffersInItsLinkOnlyRelinks) {
  write_project();
  write("pgo.toml", read("pgo.toml") + "[variant.now]\nlink_flags = ['-Wl,-z,now']\n");
  build("release,now");
  EXPECT_EQ(reuse_of("now", "main"), Reuse::object);
  EXPECT_EQ(reuse_of("now", "shapes"), Reuse::object);
  EXPECT_THAT(must({"readelf", "-d", ".pgo/build/now/tiny"}).out, HasSubstr("BIND_NOW"));
}

TEST_F(Changes, ANewProfileIsNotAnsweredFromTheProjectsThinLtoCache) {
  write_project("clang-22",
                "add_link_options(-flto=thin -fuse-ld=lld "
                "-Wl,--thinlto-cache-dir=${PROJECT_SOURCE_DIR}/../thin)");
  must_pgo({"train", "--variants", "cspgo-lto"});
  build("cspgo-lto");
  EXPECT_EQ(shell("ls thin | grep -c llvmcache-").out, "0\n");
}

TEST_F(Changes, PlanSaysWhyTrainingWouldRunAgain) {
  write_project();
  write("a.txt", "1");
  write("b.txt", "2");
  write_config("clang-22", "",
               "[[workload]]\nname = 'job'\ncommand = ['{program}', '9']\nstdin = '{file}'\nmatrix "
               "= { file = ['a.txt', 'b.txt'] }\n");
  train();
  EXPECT_THAT(plan(), HasSubstr("train: nothing"));
  write("b.txt", "3");
  EXPECT_THAT(plan(), HasSubstr("train: job/file=b.txt, because b.txt changed"));
}

TEST_F(Changes, TheCacheKeepsToItsLimit) {
  write_project();
  write("pgo.toml", read("pgo.toml") + "[cache]\nmax_gib = 0.00001\n");
  ASSERT_EQ(run_briefly().status, 0);
  uintmax_t bytes = 0;
  for (const fs::path& file : files_below(root / ".pgo/cache")) bytes += fs::file_size(file);
  EXPECT_LE(bytes, 10'737);
  rebuild_release();
  EXPECT_EQ(run_briefly().status, 0);
}

TEST_F(Changes, TheUsersLauncherSeesEveryCompile) {
  write_project();
  write_script("launcher", "echo \"$*\" >> '" + (root / "launched").string() + "'; exec \"$@\"");
  write_config("clang-22",
               "args = ['-DCMAKE_CXX_COMPILER_LAUNCHER=" + (root / "launcher").string() + "']\n");
  ASSERT_EQ(run_briefly().status, 0);
  EXPECT_EQ(shell("grep -c main.cpp launched").out, "3\n");
  EXPECT_EQ(reuse_of("pgo", "main"), Reuse::front_end);
}

TEST_F(Changes, CcacheInFrontOfTheCompilerStillShares) {
  write_project("ccache clang-22");
  train();
  build("pgo");
  EXPECT_EQ(reuse_of("pgo", "main"), Reuse::front_end);
}

TEST_F(Changes, BuildsAtOnceKeepWithinJobs) {
  write_project();
  write_script("counting/clang", "exec clang-22 \"$@\"");
  write_script("counting/clang++", "case \"$*\" in *.dir/main*|*.dir/shapes*) log='" +
                                       (root / "compiles").string() +
                                       R"(' ;; *) log=/dev/null ;; esac
echo 1 >> "$log"; clang++-22 "$@"; status=$?; echo -1 >> "$log"; exit $status)");
  write_config(root / "counting/clang", "",
               job + "[variant.a]\nflags = ['-DA']\n[variant.b]\nflags = ['-DB']\n");
  must_pgo({"run", "--variants", "a,b,pgo", "--jobs", "2", "--budget", "1ms"});
  EXPECT_EQ(
      shell("awk '{ now += $1; if (now > most) most = now } END { print most }' compiles").out,
      "2\n");
}

TEST_F(Changes, ARunEndsWithWhereItsTimeWent) {
  write_project();
  const std::string spent = run_briefly().json().at("time_spent").dump();
  for (const char* activity : {"building", "training", "timing"})
    EXPECT_THAT(spent, HasSubstr(activity));
}

}  // namespace
}  // namespace pgokit::test
