// When a stored profile is used, declined or refused.
#include "module/consumer.hpp"

namespace pgokit::test {
namespace {

class Modes : public Consumer {
 protected:
  Modes() { write_simple_project(); }

  void store_with_status(int status) const {
    Json manifest = made_up_manifest();
    manifest["flags"]["compile"] = {"-DSTATUS=" + std::to_string(status)};
    store(manifest);
  }

  void expect_refusal(const Command& options, const std::string& reason) const {
    const Ran ran = configure(options);
    EXPECT_NE(ran.status, 0) << ran;
    EXPECT_THAT(said(ran), HasSubstr(reason));
  }

  // AUTO builds without the profile, and USE fails, both for this reason.
  void expect_declined(const Environment& env, const std::string& reason) const {
    EXPECT_THAT(said(must_configure({"-DPGO_MODE=AUTO"}, env)),
                HasSubstr("without PGO: " + reason));
    must_build();
    expect_refusal({"-DPGO_MODE=USE"}, "PGO_MODE is USE, but " + reason);
  }

  void expect_to_follow_the_manifest(const std::string& generator) const {
    const auto status_after_build = [&] {
      must_build();
      return run({root / "build/app"}).status;
    };
    must_configure({}, {{"CMAKE_GENERATOR", generator}});
    EXPECT_EQ(status_after_build(), 0);
    store_with_status(1);
    EXPECT_EQ(status_after_build(), 1);
    store_with_status(2);
    EXPECT_EQ(status_after_build(), 2);

    const auto built = fs::last_write_time(root / "build/app");
    must_configure();
    must_build();
    EXPECT_TRUE(fs::last_write_time(root / "build/app") == built);

    fs::remove_all(root / "app/profiles");
    EXPECT_EQ(status_after_build(), 0);
  }
};

TEST_F(Modes, NinjaFollowsTheManifest) { expect_to_follow_the_manifest("Ninja"); }

TEST_F(Modes, MakeFollowsTheManifest) { expect_to_follow_the_manifest("Unix Makefiles"); }

TEST_F(Modes, DeclinesAMissingProfile) {
  expect_declined({}, "no profile is stored in");
  store(made_up_manifest());
  fs::remove(root / "app/profiles" / made_up_profile);
  expect_declined({}, "the profile " + (root / "app/profiles" / made_up_profile).string());
}

TEST_F(Modes, DeclinesAnotherFamily) {
  store_with_status(1);
  expect_declined({{"CC", "gcc-12"}}, "the profile is for clang 22, and the C compiler is gcc 12");
  EXPECT_EQ(run({root / "build/app"}).status, 0);
}

TEST_F(Modes, DeclinesAnotherMajorVersion) {
  store_with_status(1);
  expect_declined({{"CC", "clang-14"}},
                  "the profile is for clang 22, and the C compiler is clang 14");
  EXPECT_EQ(stamp_of("build/app"), "");
}

TEST_F(Modes, DeclinesGccUnderAMultiConfigGenerator) {
  Json manifest = made_up_manifest();
  manifest["compiler"] = {{"family", "gcc"}, {"version", "12.1.0"}};
  store(manifest);
  expect_declined({{"CC", "gcc-12"}, {"CMAKE_GENERATOR", "Ninja Multi-Config"}},
                  "GCC finds a profile by each object's path");
}

TEST_F(Modes, AMultiConfigBuildOptimisesReleaseAndNotDebug) {
  store_with_status(1);
  must_configure({"-GNinja Multi-Config"});
  must_build("all", "Release");
  must_build("all", "Debug");

  EXPECT_EQ(run({root / "build/Release/app"}).status, 1);
  EXPECT_EQ(stamp_of("build/Release/app"), made_up_profile);
  EXPECT_EQ(run({root / "build/Debug/app"}).status, 0);
  EXPECT_EQ(stamp_of("build/Debug/app"), "");
}

TEST_F(Modes, OtherBuildTypesMustAskForTheProfile) {
  store(made_up_manifest());
  EXPECT_THAT(must_configure({"-DCMAKE_BUILD_TYPE=None"}).out, HasSubstr("the build type 'None'"));
  EXPECT_EQ(compiled_with("-DPROFILED"), Names{});

  must_configure({"-DCMAKE_BUILD_TYPE=None", "-DPGO_CONFIGURATIONS=none"});
  EXPECT_EQ(compiled_with("-DPROFILED"), Names{"main.c"});
}

TEST_F(Modes, RefusesAManifestThatItCannotUnderstandUnlessOff) {
  Json manifest = made_up_manifest();
  manifest["format"] = 2;
  store(manifest);
  expect_refusal({}, "written by a newer pgokit");

  write("app/profiles/manifest.json", "<<<<<<< HEAD");
  expect_refusal({}, "is not a pgokit manifest");
  expect_refusal({"-DPGO_MODE=ON"}, "must be AUTO, USE or OFF");
  EXPECT_THAT(must_configure({"-DPGO_MODE=OFF"}).out, Not(HasSubstr("pgokit:")));
}

TEST_F(Modes, StandsAsideInPgosOwnBuilds) {
  store(made_up_manifest());
  must_configure({"-DPGO_MODE=USE"}, {{"PGOKIT_BUILD", "1"}});
  must_configure();
  must_build("pgo-train");

  EXPECT_EQ(compiled_with("-DPROFILED"), Names{});
  EXPECT_FALSE(fs::exists(root / "build/pgo.toml"));
}

}  // namespace
}  // namespace pgokit::test
