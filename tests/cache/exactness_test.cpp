// Builds that share a front end must be the builds that the compiler would make by itself.
#include "cache/cached.hpp"

namespace pgokit::test {
namespace {

class Exact : public Cached {
 protected:
  using Binaries = std::map<std::string, std::string>;

  // pgokit calls a script directly for every compile.
  void use_directly(const std::string& cc) const {
    write_script("direct/clang", "exec " + cc + " \"$@\"");
    write_script("direct/clang++", "exec " + replace_all(cc, "clang", "clang++") + " \"$@\"");
    must_pgo({"clean"});
    write_config(root / "direct/clang", "");
  }

  Binaries binaries() const {
    build("release,instrumented,pgo");
    Binaries all;
    for (const std::string variant : {"release", "instrumented", "pgo"})
      all[variant] =
          shell("cd .pgo/build/" + variant +
                " && cksum tiny && find . -name '*.o' -path '*.dir/*' | sort | xargs cksum")
              .out;
    return all;
  }

  // Gives what each source's compile in `pgo` reused.
  std::vector<Reuse> expect_equal_builds(const std::string& cc = "clang-22") const {
    train();
    const Binaries shared = binaries();
    std::vector<Reuse> reuse = {reuse_of("pgo", "main"), reuse_of("pgo", "shapes")};
    use_directly(cc);
    EXPECT_EQ(binaries(), shared);
    EXPECT_EQ(reuse_of("pgo", "main"), Reuse::none);
    return reuse;
  }
};

const std::vector both_shared = {Reuse::front_end, Reuse::front_end};

class ExactWithOptions : public Exact, public testing::WithParamInterface<const char*> {};

TEST_P(ExactWithOptions, AsDirectBuilds) {
  write_project("clang-22", std::string("add_compile_options(") + GetParam() + ")");
  EXPECT_EQ(expect_equal_builds(), both_shared);
}

INSTANTIATE_TEST_SUITE_P(
    Known, ExactWithOptions,
    testing::Values(
        "-Wall -Werror", "-O2 -g3 -gdwarf-4 -fno-omit-frame-pointer -pipe -pthread",
        "-Os -fPIC -fvisibility=hidden -fno-semantic-interposition -fno-plt -fwrapv "
        "-ffunction-sections -fdata-sections -fno-builtin -fno-jump-tables -gline-tables-only",
        "-fstack-protector-strong -fstack-clash-protection -Wp,-D_FORTIFY_SOURCE=2 "
        "-fno-unroll-loops -fno-vectorize -falign-functions=64 -falign-loops=32 -fno-rtti "
        "-fno-math-errno -fno-delete-null-pointer-checks -fno-strict-aliasing",
#ifdef __x86_64__
        "-march=x86-64-v2 -mtune=znver3 -fcf-protection -fno-inline-functions",
#endif
        "-O0 -g -ffile-prefix-map=${PROJECT_BINARY_DIR}=."));

class ExactWithCompiler : public Exact, public testing::WithParamInterface<const char*> {};

TEST_P(ExactWithCompiler, AlsoInDebugInformation) {
  write_project(GetParam(), "add_compile_options(-g)");
  EXPECT_EQ(expect_equal_builds(GetParam()), both_shared);
}

INSTANTIATE_TEST_SUITE_P(Each, ExactWithCompiler,
                         testing::Values("clang-14", "clang-16", "clang-19", "clang-22"));

TEST_F(Exact, SourceThatTestsForTheProfileIsCompiledDirectly) {
  write_project();
  write("src/settings.in",
        "#ifdef __LLVM_INSTR_PROFILE_USE\n#define FACTOR 2\n#else\n#define FACTOR 1\n#endif\n");
  EXPECT_THAT(expect_equal_builds(), ElementsAre(Reuse::front_end, Reuse::none));
  EXPECT_NE(output_of("pgo"), output_of("release"));
}

TEST_F(Exact, CodeThatHoldsItsBuildFolderIsNotShared) {
  write_project();
  write("src/settings.in", "#define FACTOR 1\nconst wchar_t* place = L\"\" __FILE__;\n");
  EXPECT_THAT(expect_equal_builds(), ElementsAre(Reuse::front_end, Reuse::front_end_made));
}

TEST_F(Exact, UnknownOptionsAndPrecompiledHeadersAreCompiledDirectly) {
  for (const char* cmake :
       {"add_compile_options(-ffast-math)", "add_compile_options(-g -gsplit-dwarf)",
        "add_library(common INTERFACE)\nlink_libraries(common)\n"
        "target_precompile_headers(common INTERFACE <stdlib.h>)"}) {
    write_project("clang-22", cmake);
    train();
    build("pgo");
    EXPECT_EQ(reuse_of("pgo", "main"), Reuse::none) << cmake;
  }
}

// Symbols aside, whose suffixes differ.
TEST_F(Exact, TrialsOfLtoHaveTheCodeOfDirectBuilds) {
  write_project();
  must_pgo({"train", "--variants", "cspgo-lto"});
  const auto code = [&] {
    must_pgo({"bench", "--budget", "1ms"});
    return shell(
               "for variant in lto pgo-lto; do objcopy --strip-all "
               "--remove-section=.note.gnu.build-id "
               ".pgo/build/$variant/tiny code && cksum code; done")
        .out;
  };
  const std::string shared = code();
  EXPECT_EQ(split(shared, "\n").size(), 2);
  EXPECT_EQ(reuse_of("pgo-lto", "shapes"), Reuse::front_end);
  EXPECT_EQ(reuse_of("cspgo-lto", "shapes"), Reuse::none);
  use_directly("clang-22");
  EXPECT_EQ(code(), shared);
}

TEST_F(Exact, EveryVariantGetsTheCompilersDiagnostics) {
  write_project("clang-22", "add_compile_options(-Wall)");
  replace_in("src/main.cpp", "long sum = 0;", "long sum = 0, idle;");
  write("src/settings.in",
        "#define FACTOR 1\n__attribute__((warning(\"late\"), noinline)) void old() { asm(\"\"); "
        "}\nvoid use() { old(); }\n");
  train();
  build("release,pgo");
  for (const std::string variant : {"instrumented", "release", "pgo"}) {
    const std::string log = read(".pgo/logs/build-" + variant + ".log");
    EXPECT_THAT(log, HasSubstr("main.cpp:6:17: warning: unused variable 'idle'")) << variant;
    EXPECT_THAT(log, HasSubstr(area(variant).filename().string() +
                               "/build/settings.hpp:3:14: warning: call to"))
        << variant;
  }
}

}  // namespace
}  // namespace pgokit::test
