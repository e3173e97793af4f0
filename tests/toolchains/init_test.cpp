// `pgo init` writes a file that runs.
#include "toolchains/toolchains.hpp"

namespace pgokit::test {
namespace {

class Init : public Cargo {
 protected:
  // Continues in the source folder.
  Json init_and_run(const std::string& system, const std::string& program) {
    root /= "src";
    const Json result = must_pgo({"init", "--json"}).json();
    EXPECT_EQ(result.at("system"), system);
    EXPECT_THAT(read("pgo.toml"), HasSubstr("program = \"" + program + "\"\n"));
    const Ran ran = run_briefly();
    EXPECT_EQ(ran.status, 0) << ran;
    EXPECT_DOUBLE_EQ(applied_share(), 1);
    return result.at("programs");
  }

  void expect_only_tiny(const std::string& build_file, const std::string& system) {
    write_c_sources();
    write_build_file(build_file);
    EXPECT_EQ(init_and_run(system, "tiny"), Json::array({"tiny"}));
  }
};

TEST_F(Init, CMake) { expect_only_tiny("cmake", "cmake"); }

TEST_F(Init, Meson) { expect_only_tiny("meson", "meson"); }

TEST_F(Init, Make) { expect_only_tiny("make", "command"); }

TEST_F(Init, MakeAfterTheUsersOwnBuild) {
  write_c_sources();
  write_build_file("make");
  must({"make", "-C", "src"});
  fs::copy_file(root / "src/tiny", root / "src/old-copy");
  EXPECT_EQ(init_and_run("command", "tiny"), Json::array({"tiny"}));
}

TEST_F(Init, ProgramWhoseNameLooksLikeALibrarys) {
  write_c_sources();
  write("src/Makefile", "my.solver:\n\tcc -O2 main.c lib/part.c -o $@\n");
  init_and_run("command", "my.solver");
}

TEST_F(Init, CargoPackage) {
  write_crate();
  EXPECT_EQ(init_and_run("cargo", "tiny"), Json::array({"tiny"}));
}

// Such as one that needs a nightly compiler.
TEST_F(Init, CargoWorkspaceWithABenchThatDoesNotBuild) {
  write("src/Cargo.toml", "[workspace]\nmembers = ['app']\nresolver = '2'\n");
  write("src/app/Cargo.toml", package("tiny"));
  write("src/app/src/main.rs", main_with("for _ in 0..times { work(); }"));
  write("src/app/benches/nightly.rs", "compile_error!(\"not here\");");
  EXPECT_EQ(init_and_run("cargo", "tiny"), Json::array({"tiny"}));
}

TEST_F(Init, GoogleBenchmarkBecomesTheWorkload) {
  write_c_sources();
  write("src/speed.cpp", R"(#include <benchmark/benchmark.h>
extern "C" void drive(int times);
static void driving(benchmark::State& state) { for (auto _ : state) drive(10); }
BENCHMARK(driving)->Iterations(10);
BENCHMARK_MAIN();
)");
  write("src/Makefile",
        "all: tiny speed\ntiny: main.o lib/part.o\n\tcc $^ -o $@\n"
        "speed: speed.o lib/part.o\n\tc++ $^ -lbenchmark -o $@\n");
  EXPECT_EQ(init_and_run("command", "tiny"), Json::array({"tiny", "speed"}));
  EXPECT_THAT(read("pgo.toml"), HasSubstr("\ncommand = [\"{build}/speed\"]\n"));
  const Json trained = Json::parse(read("profiles/manifest.json")).at("configurations");
  ASSERT_EQ(trained.size(), 1);
  EXPECT_THAT(trained[0].at("name").get<std::string>(), HasSubstr("driving"));
}

TEST_F(Init, RefusesWhatItCannotDo) {
  EXPECT_EQ(pgo({"init", "--json"}).error_code(), "no-build-system");
  write("Makefile", "all:\n");
  EXPECT_EQ(pgo({"init", "--json"}).error_code(), "no-program");
  EXPECT_FALSE(fs::exists(root / "pgo.toml"));
  write("pgo.toml", "mine");
  EXPECT_EQ(pgo({"init", "--json"}).error_code(), "config-exists");
  EXPECT_EQ(read("pgo.toml"), "mine");
}

}  // namespace
}  // namespace pgokit::test
