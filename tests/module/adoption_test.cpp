// Getting the module without installing pgokit.
#include "module/consumer.hpp"

namespace pgokit::test {
namespace {

class Adoption : public Consumer {
 protected:
  // A copy with the module alone, so that any attempt to build pgokit fails.
  void copy_pgokit(const fs::path& to) const {
    fs::create_directories(root / to / "src/runtime");
    for (const char* path : {"CMakeLists.txt", "cmake", "src/runtime/stamp.c"}) {
      fs::copy(fs::path(PGOKIT_SOURCE) / path, root / to / path, fs::copy_options::recursive);
    }
  }

  void write_adopter(const std::string& adoption) const {
    write("app/CMakeLists.txt", "cmake_minimum_required(VERSION 3.16)\nproject(app C)\n" +
                                    adoption +
                                    R"(
add_executable(app main.c)
pgo_optimize(TARGET app)
pgo_add_workload(NAME run COMMAND app)
)");
  }

  const Command without_pgo = {"-DCMAKE_IGNORE_PATH=" PGOKIT_PREFIX "/bin;/usr/local/bin"};
};

TEST_F(Adoption, FetchContentFromGitNeedsNoProgramOfOurs) {
  copy_pgokit("upstream");
  must({"sh", "-c",
        "cd upstream && git init -q && git add . && "
        "git -c user.name=test -c user.email=test@example.org commit -qm module && git tag v1"});
  write_adopter("include(FetchContent)\nFetchContent_Declare(pgokit GIT_REPOSITORY file://" +
                (root / "upstream").string() + " GIT_TAG v1)\nFetchContent_MakeAvailable(pgokit)");
  store(made_up_manifest());

  must_configure(without_pgo);
  must_build();

  EXPECT_EQ(compiled_with("-DPROFILED"), Names{"main.c"});
  EXPECT_EQ(stamp_of("build/app"), made_up_profile);
}

TEST_F(Adoption, ASubdirectoryLeavesTheParentAsItWas) {
  copy_pgokit("app/pgokit");
  write_adopter(R"(
get_directory_property(before VARIABLES)
add_subdirectory(pgokit)
get_directory_property(after VARIABLES)
list(REMOVE_ITEM after before ${before})
get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
message(STATUS "new: <${after}> languages: <${languages}> type: <${CMAKE_BUILD_TYPE}>"))");

  EXPECT_THAT(must_configure({"-DCMAKE_BUILD_TYPE="}).out,
              HasSubstr("new: <> languages: <C> type: <>"));
  must_build();
  must({"cmake", "--install", "build", "--prefix", root / "prefix"});
  EXPECT_FALSE(fs::exists(root / "prefix"));
}

TEST_F(Adoption, WithoutPgoTheTargetsSayHowToInstallIt) {
  copy_pgokit("app/pgokit");
  write_adopter("add_subdirectory(pgokit)");
  must_configure(without_pgo);

  const Ran trained = build("pgo-train");

  EXPECT_NE(trained.status, 0);
  EXPECT_THAT(said(trained), HasSubstr("pgokit: found no pgo program. Install it"));
}

TEST_F(Adoption, AVendoredProjectKeepsItsOwnProfile) {
  write_sources({"vendored"});
  write("app/vendored/CMakeLists.txt", R"(project(vendored C)
find_package(pgokit REQUIRED)
add_executable(tool ../main.c ../vendored.c)
pgo_optimize(TARGET tool)
pgo_add_workload(NAME theirs COMMAND tool))");
  write_project(R"(add_subdirectory(vendored)
add_executable(app main.c)
pgo_optimize(TARGET app)
pgo_add_workload(NAME ours COMMAND app))");
  store(made_up_manifest(), "app/vendored/profiles");

  must_configure();
  must_build();

  EXPECT_EQ(stamp_of("build/vendored/tool"), made_up_profile);
  EXPECT_EQ(stamp_of("build/app"), "");
  EXPECT_THAT(read("build/pgo.toml"), testing::AllOf(HasSubstr("ours"), Not(HasSubstr("theirs"))));
}

}  // namespace
}  // namespace pgokit::test
