// The whole loop through the pgo-* targets, with real profiles.
#include "module/consumer.hpp"
#include "support/text.hpp"

namespace pgokit::test {
namespace {

class Training : public Consumer {
 protected:
  Training() {
    write("app/sub/main.c", R"(#include <stdio.h>
int step(int);
int main(int argc, char** argv) {
  int count = 0, sum = 0;
  FILE* file = argc > 1 ? fopen(argv[1], "r") : NULL;
  if (!file || fscanf(file, "%d", &count) != 1) return 1;
  while (count--) sum = step(sum);
  printf("%d\n", sum);
  return 0;
}
)");
    write("app/sub/step.c", "int step(int sum) { return sum + 3; }\n");
    write("app/sub/train.txt", "1000");
    write("app/sub/held out.txt", "2000");
    write_subdirectory(R"(pgo_optimize(TARGET app)
pgo_add_workload(NAME sum COMMAND app {input} TRAIN input=train.txt EVAL "input=held out.txt"))");
    write_project("add_subdirectory(sub)");
  }

  void write_subdirectory(const std::string& calls) const {
    write("app/sub/CMakeLists.txt", R"(add_compile_options(-Wall -Werror)
add_library(step STATIC step.c)
add_executable(app main.c)
target_link_libraries(app PRIVATE step)
)" + calls);
  }

  std::string stored_profile() const {
    return Json::parse(read("app/profiles/manifest.json")).at("profile").at("file");
  }

  // Both compilers give a function a hot section only if they found its counts.
  void expect_profile_applied(const std::string& archive, const std::string& program) const {
    EXPECT_THAT(must({"readelf", "-SW", archive}).out, HasSubstr(".text.hot"));
    EXPECT_EQ(stamp_of(program), stored_profile());
    EXPECT_EQ(must({root / program, "app/sub/train.txt"}).out, "3000\n");
  }

  void train_and_build(const Environment& env) const {
    must_configure({}, env);
    must_build("step");
    EXPECT_THAT(must({"readelf", "-SW", "build/sub/libstep.a"}).out, Not(HasSubstr(".text.hot")));
    must_build("pgo-train");
    must_build();
    expect_profile_applied("build/sub/libstep.a", "build/sub/app");
  }
};

TEST_F(Training, Clang22WithNinjaUpToAReport) {
  train_and_build({});
  EXPECT_FALSE(fs::exists(root / "app/.pgo"));

  must_configure({"-DPGO_ARGS=--gate"});  // which pgo-build would refuse
  must_build("pgo-build");
  must_configure({"-DPGO_ARGS=--budget 1s --variants release,pgo --json -o 'the report.json'"});
  must_build("pgo-report");

  const Json report = Json::parse(read("build/sub/the report.json"));
  EXPECT_EQ(report.at("comparisons").at(0).at("held_out"), true);
  EXPECT_EQ(stamp_of(report.at("variants").at("release").at("program").get<std::string>()), "");
}

TEST_F(Training, Clang14WithMake) {
  train_and_build({{"CC", "clang-14"}, {"CMAKE_GENERATOR", "Unix Makefiles"}});
}

TEST_F(Training, GccWithNinja) { train_and_build({{"CC", "gcc-12"}}); }

TEST_F(Training, GccWithMake) {
  train_and_build({{"CC", "gcc-12"}, {"CMAKE_GENERATOR", "Unix Makefiles"}});
}

// CMake names such an object after its source's absolute path, which a profile must not have.
TEST_F(Training, GccWithASourceOutsideTheProject) {
  write("elsewhere/step.c", read("app/sub/step.c"));
  write("app/sub/CMakeLists.txt",
        replace_all(read("app/sub/CMakeLists.txt"), "step.c", "../../elsewhere/step.c"));
  train_and_build({{"CC", "gcc-12"}, {"CMAKE_GENERATOR", "Unix Makefiles"}});
  EXPECT_THAT(shell("find app/profiles; grep -ra . app/profiles").out, Not(HasSubstr("elsewhere")));
}

TEST_F(Consumer, GccAppliesTheCountsOfThunks) {
  write("app/main.cpp", R"(struct Left { virtual void left() {} };
struct Right { virtual int right() { return 0; } };
struct Both : Left, Right { int right() override; };
int Both::right() { return 1; }
int main() {
  Right* volatile right = new Both;
  for (int turn = 0; turn < 100; turn += right->right()) {}
}
)");
  write_project(R"(add_executable(app main.cpp)
target_compile_options(app PRIVATE -fdump-ipa-profile=applied)
pgo_optimize(TARGET app)
pgo_add_workload(NAME job COMMAND app))",
                "CXX");
  must_configure({"-DCMAKE_CXX_COMPILER=g++-12"}, {{"CC", "gcc-12"}});
  must_build("pgo-train");
  must_configure({"-DPGO_MODE=USE", "-DCMAKE_CXX_COMPILER=g++-12"}, {{"CC", "gcc-12"}});
  must_build();
  EXPECT_THAT(read("build/applied"), HasSubstr("Profile feedback for function is available"));
}

TEST_F(Training, GccInABuildFolderBehindALink) {
  fs::create_directory(root / "else where");
  fs::create_directory_symlink("else where", root / "build");
  train_and_build({{"CC", "gcc-12"}});

  must({"sh", "-c", "cd build && ninja clean && ninja"});
  expect_profile_applied("build/sub/libstep.a", "build/sub/app");
}

TEST_F(Training, AGccProfileIsDeclinedOnceTheObjectsMove) {
  must_configure({}, {{"CC", "gcc-12"}});
  must_build("pgo-train");
  write_project("add_subdirectory(sub moved)");

  EXPECT_THAT(must_configure().out, HasSubstr("trained with the objects in other folders"));
}

TEST_F(Training, AMultiConfigBuildWithAConfigFile) {
  write_subdirectory("pgo_optimize(TARGET app CONFIG pgo.toml PROFILES ../profiles)");
  write("app/sub/pgo.toml", "[[workload]]\nname = 'sum'\ncommand = ['{program}', 'train.txt']\n");
  must_configure({"-GNinja Multi-Config"});

  must_build("pgo-train", "Debug");
  must_build();

  expect_profile_applied("build/sub/Release/libstep.a", "build/sub/Release/app");
}

TEST_F(Training, PgosBuildsHaveTheUsersSettings) {
  write("app/sub/step.c", "int step(int sum) { return sum + FROM_FLAGS; }\n");
  write_project(R"(add_subdirectory(sub)
set(GENERATED "${CMAKE_BINARY_DIR}/generated" CACHE PATH "")
file(WRITE "${GENERATED}/text" "${TEXT}"))");
  const std::string text = R"(a;b "c" \d ${e} @TEXT@ ]])";
  must_configure(
      {"-DTEXT=" + text, "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=" + (root / "build/bin").string()},
      {{"CFLAGS", "-DFROM_FLAGS=3"}});

  must_build("pgo-train");
  const fs::path program = must_pgo({"build", "--config", "build/pgo.toml", "--json"})
                               .json()
                               .at("variants")
                               .at("pgo")
                               .at("program")
                               .get<std::string>();

  EXPECT_EQ(read(program.parent_path() / "../generated/text"), text);
  EXPECT_FALSE(fs::exists(root / "build/bin/app"));
  EXPECT_THAT(read("app/profiles/manifest.json"), Not(HasSubstr(root.string())));
}

}  // namespace
}  // namespace pgokit::test
