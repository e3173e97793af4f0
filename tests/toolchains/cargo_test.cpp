// Cargo: what is trained, whose flags are kept, and what makes a profile stale.
#include "model/project.hpp"
#include "toolchains/toolchains.hpp"

namespace pgokit::test {
namespace {

TEST_F(Cargo, WorkspaceWithBuildScriptAndMacroThatContributeNothing) {
  write("src/Cargo.toml", "[workspace]\nmembers = ['app', 'part', 'macros']\nresolver = '2'\n");
  write("src/part/Cargo.toml", package("part"));
  write("src/part/src/lib.rs", counted("shared"));
  const std::string part = "part = { path = '../part' }\n";
  write("src/macros/Cargo.toml",
        package("macros") + "[lib]\nproc-macro = true\n[dependencies]\n" + part);
  write("src/macros/src/lib.rs", R"(use proc_macro::TokenStream;
#[proc_macro] pub fn same(input: TokenStream) -> TokenStream { part::shared(); input })");
  write("src/app/Cargo.toml", package("tiny") + "[build-dependencies]\n" + part +
                                  "[dependencies]\nmacros = { path = '../macros' }\n" + part);
  write("src/app/build.rs", "fn main() { part::shared(); }");
  write("src/app/src/main.rs",
        main_with("for _ in 0..macros::same!(times) { work(); part::shared(); }"));
  write_config("clang-22", "");
  const std::string source = source_state();
  train();
  EXPECT_EQ(stored_count("work"), 100);
  EXPECT_EQ(stored_count("shared"), 100);
  EXPECT_EQ(shell("grep -rl __llvm_prf_cnts .pgo/build/instrumented/release").out, "");
  EXPECT_EQ(shell("find . -name '*.profraw'").out, "");
  EXPECT_DOUBLE_EQ(applied_share(), 1);
  EXPECT_EQ(source_state(), source);
}

class Rustflags : public Cargo {
 protected:
  void expect_kept(const Environment& env = {}) const {
    write_crate("#[cfg(users_flag)] for _ in 0..times { work(); }");
    must({"pgo", "train"}, env);
    EXPECT_EQ(stored_count("work"), 100);
    EXPECT_EQ(must({"pgo", "check", "--json"}, env).json().at("share"), 1);
  }
};

TEST_F(Rustflags, FromTheEnvironment) { expect_kept({{"RUSTFLAGS", "--cfg users_flag"}}); }

TEST_F(Rustflags, FromTheBuildTable) {
  write("src/.cargo/config.toml", "[build]\nrustflags = ['--cfg', 'users_flag']\n");
  expect_kept();
}

TEST_F(Rustflags, FromATargetTable) {
  write("src/.cargo/config.toml", "[target.'cfg(unix)']\nrustflags = ['--cfg', 'users_flag']\n");
  expect_kept();
}

// Cargo builds the package's binaries for a bench too, and one may have the same name.
TEST_F(Cargo, BenchTarget) {
  write_crate("for _ in 0..times { work(); }", "[[bench]]\nname = 'tiny'\nharness = false\n");
  write("src/benches/tiny.rs", main_with("for _ in 0..2 * times { work(); }"));
  write_config("clang-22", "", job, "bench:tiny");
  train();
  EXPECT_EQ(stored_count("work"), 200);
  EXPECT_DOUBLE_EQ(applied_share(), 1);

  write_config("clang-22", "targets = ['bench:tiny', 'tiny']\n");
  train();
  EXPECT_EQ(stored_count("work"), 100);
}

TEST_F(Cargo, SharedLibraryOfACustomProfile) {
  write("src/Cargo.toml", package("tiny") +
                              "[lib]\ncrate-type = ['cdylib']\n"
                              "[profile.dist]\ninherits = 'release'\n");
  write("src/src/lib.rs", counted("work"));
  write_config("clang-22", "args = ['--profile', 'dist']\n", R"toml([[workload]]
name = "job"
command = ["/usr/bin/python3", "-c", "import ctypes, sys; ctypes.CDLL(sys.argv[1]).work()", "{program}"]
)toml",
               "libtiny.so");
  train();
  EXPECT_EQ(stored_count("work"), 1);
  EXPECT_DOUBLE_EQ(applied_share(), 1);
}

class CDependency : public Cargo {
 protected:
  Ran train_with(const std::string& cc) const {
    write_crate(R"(extern "C" { fn drive(times: u32); } unsafe { drive(times) } work();)");
    write("src/part.c", R"(static volatile int sink;
__attribute__((noinline)) static void in_c(void) { sink = 1; }
void drive(unsigned times) { while (times-- > 0) in_c(); })");
    write("src/build.rs", R"(fn main() {
  let line = "$CC -O2 -fPIC -c part.c -o $OUT_DIR/part.o && ar rcs $OUT_DIR/libpart.a $OUT_DIR/part.o";
  assert!(std::process::Command::new("sh").args(["-c", line]).status().unwrap().success());
  println!("cargo:rustc-link-search={}", std::env::var("OUT_DIR").unwrap());
  println!("cargo:rustc-link-lib=static=part");
})");
    write_config(cc, "");
    Ran ran = train();
    EXPECT_EQ(stored_count("work"), 1);
    EXPECT_DOUBLE_EQ(applied_share(), 1);
    return ran;
  }

  void expect_left_alone(const std::string& cc) const {
    EXPECT_THAT(train_with(cc).finding_codes(), Contains("c-not-optimised"));
    EXPECT_EQ(stored_count("in_c"), 0);
  }
};

TEST_F(CDependency, IsTrainedWithTheClangOfRustcsLlvm) {
  if (!contains(must({"rustc", "-vV"}).out, "LLVM version: 22."))
    GTEST_SKIP() << "rustc's LLVM is not 22";
  EXPECT_THAT(train_with("clang-22").finding_codes(), Not(Contains("c-not-optimised")));
  EXPECT_EQ(stored_count("in_c"), 100);
}

TEST_F(CDependency, IsLeftAloneWithAnotherClang) { expect_left_alone("clang-14"); }

TEST_F(CDependency, IsLeftAloneWithGcc) { expect_left_alone("gcc-12"); }

TEST_F(Cargo, ExitAndExecKeepTheirCounts) {
  write_crate(R"(use std::os::unix::process::CommandExt;
    for _ in 0..times { work(); }
    if times == 1 { std::process::exit(0); }
    if times == 10 { panic!("{}", std::process::Command::new("true").exec()); }
    assert!(std::process::Command::new("true").status().unwrap().success());)");
  write_config("clang-22", "", R"([[workload]]
name = "job"
command = ["{program}", "{times}"]
matrix = { times = [1, 10, 100] }
)");
  EXPECT_THAT(train().finding_codes(), Not(Contains("continuous-counters")));
  EXPECT_EQ(stored_count("work"), 111);
}

TEST_F(Cargo, ThreadsLoseNoCounts) {
  write_crate(R"(std::thread::scope(|scope| for _ in 0..4 {
    scope.spawn(|| for _ in 0..times * 2500 { work(); });
  });)");
  train();
  EXPECT_EQ(stored_count("work"), 1'000'000);
  EXPECT_DOUBLE_EQ(applied_share(), 1);
}

TEST_F(Cargo, AbortFallsBackToContinuousCounters) {
  write_crate("for _ in 0..times { work(); } std::process::abort();");
  write_config("clang-22", "", R"([[workload]]
name = "job"
command = ["sh", "-c", "ulimit -c 0; {program} 100; true"]
)");
  EXPECT_THAT(train().finding_codes(), Contains("continuous-counters"));
  EXPECT_EQ(stored_count("work"), 100);
  EXPECT_DOUBLE_EQ(applied_share(), 1);
}

// Its hot code has ordinary Rust symbols, which hash the package's settings.
class MangledCrate : public Cargo {
 protected:
  void SetUp() override {
    std::string modules;
    std::string calls;
    for (int index = 0; index < 24; ++index) {
      const std::string name = "m" + std::to_string(index);
      modules += "mod " + name +
                 " { #[inline(never)] pub fn step(n: u32) { for turn in 0..n { "
                 "std::hint::black_box(turn + " +
                 std::to_string(index) + "); } } }\n";
      calls += name + "::step(times);";
    }
    write_crate(modules + calls, "[profile.release]\ncodegen-units = 64\nincremental = true\n");
    train();
    ASSERT_DOUBLE_EQ(applied_share(), 1);
  }
};

TEST_F(MangledCrate, ManyCodegenUnitsInAMovedCheckout) {
  move_checkout("some/other place");
  EXPECT_DOUBLE_EQ(applied_share(), 1);
}

TEST_F(MangledCrate, ChangedSettingsMakeTheProfileStale) {
  const std::string manifest = read("src/Cargo.toml");
  for (const auto& [from, to] : Values{{"incremental = true", "incremental = true\nlto = 'off'"},
                                       {"units = 64", "units = 1"},
                                       {"1.0.0", "1.0.1"}}) {
    SCOPED_TRACE(to);
    write("src/Cargo.toml", replace_all(manifest, from, to));
    expect_stale();
  }
}

TEST_F(MangledCrate, SettingsFromOutsideTheSourceMakeTheProfileStale) {
  EXPECT_EQ(run({"pgo", "check"}, {{"CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "1"}}).status, 1);
  EXPECT_DOUBLE_EQ(applied_share(), 1);
  write(".cargo/config.toml", "[profile.release]\ncodegen-units = 1\n");
  expect_stale();
}

}  // namespace
}  // namespace pgokit::test
