#include "explain/project.hpp"

namespace pgokit::test {
namespace {

class Packages : public Explaining {
 protected:
  // The project's program, in a slow build, at that path in the folder "files".
  void write_slow_program(const std::string& path) const {
    fs::create_directories((root / "files" / path).parent_path());
    write("slow.c", costing("1"));
    must({"gcc", "-O1", "-g", "slow.c", "-o", "files/" + path});
  }

  void make_deb() const {
    write("files/DEBIAN/control",
          "Package: tiny\nVersion: 1\nArchitecture: all\nMaintainer: test\nDescription: test\n");
    must_shell("dpkg-deb --build files tiny.deb");
  }
};

TEST_F(Packages, EachKindIsUnpackedAndItsProgramFound) {
  write_costing("0", R"([variant.deb]
prebuilt = "tiny.deb"
[variant.wheel]
prebuilt = "tiny.whl"
[variant.tarball]
prebuilt = "tiny.tar.gz"
program = "usr/bin/other"
[variant.folder]
prebuilt = "files/"
)");
  write_slow_program("usr/bin/tiny");
  write_slow_program("usr/bin/other");
  must_shell("tar -C files -czf tiny.tar.gz .; cd files; python3 -m zipfile -c ../tiny.whl usr");
  make_deb();
  const Json result = result_of({"bench"});
  ASSERT_EQ(result["comparisons"].size(), 4U);
  for (const Json& each : result["comparisons"]) EXPECT_NEAR(each["speedup"], 1 / 1.5, 1e-6);
  EXPECT_THAT(result["builds"]["deb"]["compiler"], testing::StartsWith("gcc "));
  EXPECT_THAT(result["builds"]["deb"]["compile_flags"], Contains("-O1"));

  write("slow.c", costing("0"));
  must_shell("gcc slow.c -o files/usr/bin/tiny");
  make_deb();
  EXPECT_EQ(result_of({"bench", "--variants", "deb"})["comparisons"][0]["speedup"], 1);
}

TEST_F(Packages, AProgramLoadsItsPackagesOwnLibrary) {
  write_costing("0", "[variant.deb]\nprebuilt = 'tiny.deb'\n");
  write("library.c", replace_all(costing("1"), "main", "work"));
  write("caller.c", "int work(void);\nint main(void) { return work(); }\n");
  must_shell(
      "mkdir -p files/usr/bin files/usr/lib\n"
      "gcc -shared -fPIC library.c -o files/usr/lib/libwork.so\n"
      "gcc caller.c -Lfiles/usr/lib -lwork -o files/usr/bin/tiny");
  make_deb();
  const Json result = result_of({"bench"});
  EXPECT_NEAR(result["comparisons"][0]["speedup"], 1 / 1.5, 1e-6);
  EXPECT_EQ(entry(result["differences"], "aspect", "libraries")["added"], Json({"libwork.so"}));
}

TEST_F(Packages, MistakesAreNamed) {
  write_slow_program("one");
  write_slow_program("two");
  write("cut.tar.gz", "not an archive");
  fs::create_symlink("/bin/true", root / "files/outside");
  const auto error_with = [&](const std::string& keys, int status, const std::string& code) {
    write_costing("0", "[variant.old]\n" + keys);
    return expect_error({"build", "--variants", "old"}, status, code).out;
  };
  EXPECT_THAT(error_with("prebuilt = 'files'", 2, "no-program"), HasSubstr("two"));
  error_with("prebuilt = 'files'\nprogram = 'three'", 2, "no-program");
  error_with("prebuilt = 'files'\nprogram = 'outside'", 2, "no-program");
  error_with("prebuilt = 'files/one'\nprogram = 'one'", 2, "bad-config");
  error_with("prebuilt = 'files'\nrevision = 'v1'", 2, "bad-config");
  error_with("program = 'one'", 2, "bad-config");
  error_with("prebuilt = 'cut.tar.gz'", 3, "unpack-failed");
}

}  // namespace
}  // namespace pgokit::test
