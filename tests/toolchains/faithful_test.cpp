// pgo's builds are the project's own, however it chooses its compiler, target and linker.
#include "process/spawn.hpp"
#include "toolchains/toolchains.hpp"

namespace pgokit::test {
namespace {

class Faithful : public Toolchains {
 protected:
  Ran build_release() const { return pgo({"build", "--variants", "release", "--json"}); }

  void expect_counts(const std::string& cc, const std::string& script) const {
    write_config(cc, shell_build(script));
    train();
    EXPECT_EQ(stored_count("work"), 100) << cc;
  }

  void expect_lto(const std::string& script) const {
    write_config("clang-22", shell_build(script));
    must_pgo({"train", "--variants", "pgo-lto"});
    must_pgo({"build"});
  }
};

TEST_F(Faithful, APresetChoosesTheBuildTypeAndTheCompiler) {
  write_c_sources();
  write_build_file("cmake");
  write("src/CMakePresets.json", R"({"version": 3, "configurePresets": [
{"name": "base", "hidden": true, "cacheVariables": {"CMAKE_C_COMPILER": "/usr/bin/gcc-12"}},
{"name": "ship", "inherits": "base", "cacheVariables": {"CMAKE_BUILD_TYPE": "RelWithDebInfo"}}]})");
  write_config("", "args = ['--preset', 'ship']\n");
  replace_in("pgo.toml", "cc = ''\n", "");
  train();
  EXPECT_EQ(stored_count("work"), 100);
  const std::string sections =
      must({"readelf", "-S", "-p", ".comment", ".pgo/build/instrumented/tiny"}).out;
  EXPECT_THAT(sections, HasSubstr(".debug_info"));
  EXPECT_THAT(sections, Not(HasSubstr("clang")));
}

TEST_F(Faithful, GitDescribesTheCopyAsItDoesTheCheckout) {
  write_c_sources();
  write_config("gcc-12", shell_build("test -e .git\ngit describe --tags --dirty > version\n"
                                     "$CC main.c lib/part.c -o tiny"));
  replace_in("pgo.toml", "source = 'src'\n", "");
  must({"sh", "-c",
        "mv src/* . && git init -q && git add . && "
        "git -c user.name=t -c user.email=t@t commit -qm m && git tag v1"});
  const auto version = [&] {
    EXPECT_EQ(build_release().status, 0);
    return read(".pgo/build/release/version");
  };
  const std::string index = read(".git/index");
  EXPECT_EQ(version(), "v1\n");
  EXPECT_EQ(read(".git/index"), index);
  must({"sh", "-c", "git tag v2 && git tag -d v1"});
  EXPECT_EQ(version(), "v2\n");
  write("main.c", read("main.c") + "\n");
  EXPECT_EQ(version(), "v2-dirty\n");
}

TEST_F(Faithful, AFileThatRefusesLtoIsLeftOutOfIt) {
  write_c_sources();
  expect_lto("$CC -O2 -c main.c\n$CC -O2 -fno-lto -c lib/part.c\n$CC main.o part.o -o tiny");
  EXPECT_THAT(read(".pgo/build/pgo-lto/main.o"), HasSubstr(".llvm.lto"));
  EXPECT_THAT(read(".pgo/build/pgo-lto/part.o"), Not(HasSubstr(".llvm.lto")));
}

TEST_F(Faithful, AVersionScriptMayNameAnAbsentSymbol) {
  write_c_sources();
  write("src/part.map", "V1 { global: drive; absent; local: *; };\n");
  expect_lto(
      "$CC -O2 -fPIC -shared lib/part.c -Wl,--version-script=part.map -o libpart.so\n"
      "$CC -O2 main.c -L. -lpart -Wl,-rpath,$PWD -o tiny");
}

TEST_F(Faithful, AProgramWithoutACLibraryIsRefusedForThat) {
  write("src/main.c", "void _start(void) { __builtin_trap(); }\n");
  write_config("clang-22", shell_build("$CC -c main.c\n$CC -nostdlib -static main.o -o tiny"));
  EXPECT_THAT(pgo({"train"}).err, HasSubstr("linked nothing with a C library"));
}

TEST_F(Faithful, A32BitProgramIsCounted) {
  write_c_sources();
  if (shell("gcc-12 -m32 src/main.c src/lib/part.c -o small && ./small").status != 0)
    GTEST_SKIP() << "gcc-multilib is not installed";
  expect_counts("gcc-12", "$CC -m32 -O2 main.c lib/part.c -o tiny");
}

TEST_F(Faithful, AProgramThatGfortranLinksIsCounted) {
  if (!process::find_program("gfortran")) GTEST_SKIP() << "gfortran is not installed";
  write_c_sources();
  for (const char* cc : {"clang-22", "gcc-12"})
    expect_counts(cc, "$CC -O2 -c main.c lib/part.c\ngfortran main.o part.o -o tiny");
}

TEST_F(Cargo, TheConfiguredTargetIsTheOneBuilt) {
  write_crate();
  write("src/.cargo/config.toml", "[build]\ntarget = 'no-such-target'\n");
  const Ran ran = pgo({"build", "--variants", "release"});
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err, HasSubstr("no-such-target"));
}

TEST_F(Cargo, LtoActsOnACustomProfile) {
  write_crate("for _ in 0..times { work(); }",
              "[profile.for-users]\ninherits = 'release'\nlto = false\n");
  write_config("clang-22", "args = ['--profile', 'for-users']\n");
  must_pgo({"train", "--variants", "pgo-lto"});
  must_pgo({"build"});
}

TEST_F(Cargo, AnIncrementalBuildStaysFreshAfterAColdEdit) {
  write_crate("for _ in 0..times { hot::work(); } cold::rest();",
              "[profile.release]\nincremental = true\n");
  write("src/src/main.rs", "mod cold;\nmod hot;\n" + read("src/src/main.rs"));
  replace_in("src/src/main.rs", counted("work"), "");
  write("src/src/hot.rs", counted("work"));
  write("src/src/cold.rs", "#[inline(never)] pub fn rest() { std::hint::black_box(2); }\n");
  train();
  EXPECT_GT(applied_share(), 0.99);
  replace_in("src/src/cold.rs", "2", "3");
  EXPECT_GT(applied_share(), 0.99);
}

}  // namespace
}  // namespace pgokit::test
