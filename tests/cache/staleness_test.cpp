// No build outlives anything that it was made from, and no verdict spans an edit.
#include "cache/cached.hpp"

namespace pgokit::test {
namespace {

class Staleness : public Cached {
 protected:
  // `tiny` prints `value`. Its option is one that the compile cache does not know.
  void write_printer(const std::string& system, const std::string& start,
                     const std::string& value = "VALUE", const std::string& link = "",
                     const std::string& workloads = job) const {
    write("src/main.c",
          "#include <stdio.h>\n" + start + "\nint main(void) { printf(\"%d\", " + value + "); }\n");
    const std::string outside = root / "outside";
    if (system == "cmake") {
      write("src/CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.20)\nproject(tiny C)\nadd_executable(tiny main.c)\n"
            "target_compile_options(tiny PRIVATE -ffast-math -I" +
                outside + "/first -I" + outside + ")\ntarget_link_libraries(tiny -L" + outside +
                " " + link + ")\n");
    } else {
      write("src/Makefile", "tiny: main.c\n\t$(CC) -O2 -ffast-math $(MORE) -I" + outside +
                                "/first -I" + outside + " main.c -o tiny -L" + outside + " " +
                                link + "\n");
    }
    write_config("gcc-12", system == "cmake" ? "" : "command = ['make']\n", workloads);
  }

  // With the same size and time.
  void edit_quietly(const fs::path& file, const std::string& from, const std::string& to) const {
    const auto time = fs::last_write_time(root / file);
    replace_in(file, from, to);
    fs::last_write_time(root / file, time);
  }

  void write_library(int value) const {
    write("outside/value.c", "int value(void) { return " + std::to_string(value) + "; }\n");
    must({"sh", "-c",
          "cd outside && gcc-12 -c value.c && ar rcs libvalue.a value.o && touch -d 2020-01-01 *"});
  }

  std::string built_value(const Environment& env = {}) const {
    const Ran ran = must({"pgo", "build", "--variants", "release", "--json"}, env);
    return must({ran.json().at("variants").at("release").at("program").get<std::string>()}).out;
  }

  Ran compare() const {
    return pgo({"run", "--json", "--variants", "release,pgo", "--budget", "1ms"});
  }
};

class EachSystem : public Staleness, public testing::WithParamInterface<std::string> {};

TEST_P(EachSystem, SeesSourcesAndHeadersByTheirContents) {
  write("outside/value.h", "#define VALUE 1\n");
  write_printer(GetParam(), "#include <value.h>", "VALUE + 10");
  EXPECT_EQ(built_value(), "11");
  const auto time = fs::last_write_time(root / ".pgo/build/release/tiny");
  EXPECT_EQ(built_value(), "11");
  EXPECT_EQ(fs::last_write_time(root / ".pgo/build/release/tiny"), time);

  edit_quietly("src/main.c", "10", "20");
  EXPECT_EQ(built_value(), "21");
  edit_quietly("outside/value.h", "1", "2");
  EXPECT_EQ(built_value(), "22");
  write("outside/first/value.h", "#define VALUE 3\n");
  EXPECT_EQ(built_value(), "23");
}

TEST_P(EachSystem, SeesAStaticLibraryThatIsOnlyNamed) {
  write_library(1);
  write_printer(GetParam(), "int value(void);", "value()", "-lvalue");
  EXPECT_EQ(built_value(), "1");
  write_library(2);
  EXPECT_EQ(built_value(), "2");
}

TEST_P(EachSystem, GivesNoVerdictAcrossAnEdit) {
  write_script("edit", "sed -i 's/VALUE 1/VALUE 2/' src/main.c");
  write_printer(GetParam(), "#define VALUE 1", "VALUE * 0", "", job + "setup = ['./edit']\n");
  const Ran ran = compare();
  ASSERT_EQ(ran.status, 3) << ran;
  EXPECT_EQ(ran.error_code(), "changed-during-run");
  EXPECT_THAT(ran.out, HasSubstr("main.c"));
  EXPECT_THAT(pgo({"history", "--json"}).out, Not(HasSubstr("verdict")));
}

TEST_P(EachSystem, LetsWorkloadsWriteAmongTheSources) {
  write("src/log.txt", "");
  write_script("scribble", "echo $$ >> src/log.txt; echo \"// $$\" > src/result.c");
  write_printer(GetParam(), "", "1", "", job + "setup = ['./scribble']\n");
  for (int again = 0; again < 2; ++again) {
    const Ran ran = compare();
    EXPECT_EQ(ran.status, 0) << ran;
  }
}

INSTANTIATE_TEST_SUITE_P(Staleness, EachSystem, testing::Values("cmake", "make"));

TEST_F(Staleness, AnyVariableOfTheEnvironmentCounts) {
  write_printer("make", "#ifndef VALUE\n#define VALUE 1\n#endif");
  EXPECT_EQ(built_value({{"MORE", "-DVALUE=2"}}), "2");
  EXPECT_THAT(must_pgo({"plan", "--variants", "release"}).out, HasSubstr("$MORE changed"));
  EXPECT_EQ(built_value(), "1");
}

TEST_F(Staleness, WhatConfiguringOrAGeneratorReadsCounts) {
  write_printer("cmake", "#include \"made.h\"", "EARLY + LATE");
  write("src/early.txt", "10");
  write("src/late.txt", "#define LATE 1\n");
  write("src/CMakeLists.txt", read("src/CMakeLists.txt") + R"(file(READ early.txt early)
target_compile_definitions(tiny PRIVATE EARLY=${early})
add_custom_command(OUTPUT made.h COMMAND cp ${PROJECT_SOURCE_DIR}/late.txt made.h)
target_sources(tiny PRIVATE made.h)
target_include_directories(tiny PRIVATE ${PROJECT_BINARY_DIR})
)");
  EXPECT_EQ(built_value(), "11");
  write("src/early.txt", "20");
  EXPECT_EQ(built_value(), "21");
  replace_in("src/late.txt", "1", "2");
  EXPECT_EQ(built_value(), "22");
}

TEST_F(Staleness, AnEditBuildsOnlyWhatDependsOnItEvenAfterAFailure) {
  write_project();
  build("release");
  const fs::path other = root / ".pgo/build/release/libshapes.a";
  const auto time = fs::last_write_time(other);
  replace_in("src/main.cpp", "long sum = 0", "long sum = oops");
  EXPECT_EQ(pgo({"build", "--variants", "release"}).status, 3);
  replace_in("src/main.cpp", "oops", "100");
  build("release");
  EXPECT_THAT(output_of("release"), testing::StartsWith("114 "));
  EXPECT_EQ(fs::last_write_time(other), time);
}

TEST_F(Staleness, CargoSeesASourceByItsContentsAndKeepsAnUnchangedBuild) {
  write("src/Cargo.toml", "[package]\nname = 'tiny'\nversion = '1.0.0'\n");
  write("src/src/main.rs", "fn main() { print!(\"1\"); }\n");
  write_config("clang-22", "");
  EXPECT_EQ(built_value(), "1");
  EXPECT_THAT(must_pgo({"plan", "--variants", "release"}).out, Not(HasSubstr("from scratch")));
  edit_quietly("src/src/main.rs", "1", "2");
  EXPECT_EQ(built_value(), "2");
}

TEST_F(Staleness, ABuildThatCannotBeWatchedIsMadeInEveryCommand) {
  write("src/main.c", "int main(void) {}\n");
  write("tracer.c",
        "#include <sys/ptrace.h>\nint main(void) { return ptrace(PTRACE_TRACEME, 0, 0, 0); }\n");
  must({"gcc-12", "tracer.c", "-o", "tracer"});
  write_config("gcc-12", shell_build((root / "tracer").string() + "\n$CC main.c -o tiny"));
  build("release");
  EXPECT_THAT(must_pgo({"plan", "--variants", "release"}).out, HasSubstr("not all known"));
}

TEST_F(Staleness, NoCachedObjectOutlivesAHeaderThatNowComesFirst) {
  write("src/main.c", R"(#include <stdio.h>
#include <a/b/c/d/value.h>
#define HAS(name) __has_include(name)
#if HAS(<extra.h>)
#define EXTRA 10
#else
#define EXTRA 0
#endif
int main(void) { printf("%d", VALUE + EXTRA); }
)");
  write("second/a/b/c/d/value.h", "#define VALUE 1\n");
  write_config("gcc-12", shell_build("$CC -c main.c\n$CC main.o -o tiny"));
  const Environment env = {
      {"C_INCLUDE_PATH", (root / "first").string() + ":" + (root / "second").string()}};
  fs::create_directory(root / "first");
  EXPECT_EQ(built_value(env), "1");
  write("src/notes.txt", "");
  EXPECT_EQ(built_value(env), "1");
  EXPECT_EQ(reuse_of("release", "main"), Reuse::object);
  write("first/a/b/c/d/value.h", "#define VALUE 2\n");
  EXPECT_EQ(built_value(env), "2");
  write("first/extra.h", "");
  EXPECT_EQ(built_value(env), "12");
}

}  // namespace
}  // namespace pgokit::test
