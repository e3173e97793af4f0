// Autotools projects with libtool, from a bare checkout to a tree that was built in place.
#include "toolchains/toolchains.hpp"

namespace pgokit::test {
namespace {

class Autotools : public Toolchains {
 protected:
  // `tiny` is built only with --enable-tools. Each configure adds a line to the file `configured`.
  void write_project() const {
    write_c_sources();
    write("src/configure.ac", R"(AC_INIT([tiny], [1])
AM_INIT_AUTOMAKE([foreign subdir-objects])
AC_PROG_CC
LT_INIT
AC_ARG_ENABLE([tools], [AS_HELP_STRING([--enable-tools], [build the program])])
AM_CONDITIONAL([TOOLS], [test "$enable_tools" = yes])
echo >> ')" + (root / "configured").string() +
                                  R"('
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
)");
    write("src/Makefile.am", R"(lib_LTLIBRARIES = libpart.la
libpart_la_SOURCES = lib/part.c
libpart_la_LDFLAGS = -export-symbols-regex '^drive'
if TOOLS
bin_PROGRAMS = tiny
tiny_SOURCES = main.c
tiny_LDADD = libpart.la
endif
)");
  }

  size_t times_configured() const { return read("configured").size(); }

  // Each variant's program is no script, and loads the library beside it.
  void expect_own_programs(const Ran& ran) const {
    ASSERT_EQ(ran.status, 0) << ran;
    const Json variants = ran.json().at("variants");
    for (const auto& [name, variant] : variants.items()) {
      const fs::path folder = root / ".pgo/build" / name / ".libs";
      EXPECT_EQ(variant.at("program"), (folder / "tiny").string());
      EXPECT_THAT(must({"ldd", folder / "tiny"}).out,
                  HasSubstr(fs::canonical(folder) / "libpart.so.0"));
    }
  }
};

TEST_F(Autotools, CxxLibraryKeepsItsCountsThoughLibtoolLinksItBare) {
  write("src/part.cpp", R"(static volatile int sink;
extern "C" void work() { sink = 1; })");
  write("src/main.cpp", R"(extern "C" void work();
int main() { for (int turn = 0; turn < 100; ++turn) work(); })");
  write("src/configure.ac", R"(AC_INIT([tiny], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CXX
LT_INIT([disable-static])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
)");
  write("src/Makefile.am", R"(lib_LTLIBRARIES = libpart.la
libpart_la_SOURCES = part.cpp
libpart_la_LDFLAGS = -Wl,--no-undefined
bin_PROGRAMS = tiny
tiny_SOURCES = main.cpp
tiny_LDADD = libpart.la
)");
  for (const char* compiler : {"clang-22", "gcc"}) {
    write_config(compiler, "", job);
    must_pgo({"train"});
    EXPECT_EQ(stored_count("work"), 100) << compiler;
    must_pgo({"build", "--variants", "pgo-lto"});
  }
}

TEST_F(Autotools, CheckoutWithoutConfigureIsConfiguredOnceForAllVariants) {
  write_project();
  // Like the search's LTO candidates, this variant has objects that hold only bitcode.
  write_config("clang-22", "args = ['--enable-tools']\n",
               job + "[variant.thin]\nflags = ['-flto=thin']\nlink_flags = ['-fuse-ld=lld']\n");
  const std::string source = source_state();
  expect_own_programs(run_briefly());
  EXPECT_EQ(stored_count("work"), 100);
  EXPECT_DOUBLE_EQ(applied_share(), 1);
  expect_own_programs(pgo({"build", "--json", "--variants", "pgo-lto,thin"}));
  EXPECT_EQ(times_configured(), 1);
  EXPECT_EQ(source_state(), source);

  rewrite_hot_c();
  expect_stale();
}

TEST_F(Autotools, TreeThatWasBuiltInPlaceKeepsNoneOfThatBuild) {
  write_project();
  ASSERT_EQ(shell("cd src && autoreconf -i && ./configure -C --enable-tools CC=/usr/bin/gcc-12 "
                  "CFLAGS=-O0 && make")
                .status,
            0);
  write_config("gcc-12", "args = ['--enable-tools']\n");
  const std::string source = source_state();
  const Ran ran = run_briefly();
  expect_own_programs(ran);
  EXPECT_THAT(ran.out, testing::Not(HasSubstr("not-optimised")));
  EXPECT_EQ(stored_count("work"), 100);
  EXPECT_DOUBLE_EQ(applied_share(), 1);
  EXPECT_EQ(source_state(), source);
}

TEST_F(Autotools, InitPrefersAReleasesConfigureAndFindsTheProgramBehindItsOption) {
  write_project();
  write_build_file("cmake");
  must({"autoreconf", "-i", "src"});
  root /= "src";
  const Json result = must_pgo({"init", "--json"}).json();
  EXPECT_EQ(result.at("system"), "autotools");
  EXPECT_EQ(result.at("programs"), Json::array({"tiny"}));
  EXPECT_THAT(read("pgo.toml"), HasSubstr("args = [\"--enable-tools\"]\nprogram = \"tiny\"\n"));
  EXPECT_THAT(read("pgo.toml"), testing::Not(HasSubstr("LD_LIBRARY_PATH")));
}

}  // namespace
}  // namespace pgokit::test
