// A recipe's flags for some files, edits of one link, and layout seed.
#include "sandbox/sandbox.hpp"

namespace pgokit::test {
namespace {

class Edits : public Sandbox, public testing::WithParamInterface<const char*> {
 protected:
  // Both programs print the WORD of their own file, and that of the library.
  void write_project(const std::string& variant) const {
    write("src/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.19)
project(tiny C)
add_library(part STATIC lib/part.c)
foreach(name one two)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} part)
endforeach()
)");
    const std::string word = "#ifndef WORD\n#define WORD \"plain\"\n#endif\n";
    write("src/lib/part.c", word + "const char* part(void) { return WORD; }\n");
    for (const char* file : {"src/one.c", "src/two.c"}) {
      write(file, word + R"(#include <stdio.h>
const char* part(void);
int main(void) { return printf("%s %s", WORD, part()) < 0; }
)");
    }
    write("pgo.toml",
          "source = 'src'\nworkload = [{ name = 'job', command = ['{program}'] }]\n"
          "[build]\nprogram = 'one'\ncc = '" +
              std::string(GetParam()) + "'\n" + variant);
  }

  void write_object(const std::string& body) const {
    write("other.c", body);
    must({"cc", "-c", "-fPIC", "other.c"});
  }

  std::string outputs() const {
    must_pgo({"build", "--variants", "release,mine"});
    return shell("for p in mine/one mine/two release/one; do .pgo/build/$p; echo; done").out;
  }
};

TEST_P(Edits, FlagsReachOnlyTheFilesThatMatch) {
  write_project("[[variant.mine.compile]]\nfiles = 'lib/*.c'\nflags = ['-DWORD=\"mine\"']\n");
  EXPECT_EQ(outputs(), "plain mine\nplain mine\nplain plain\n");
}

TEST_P(Edits, AnObjectReplacesALibraryInOneProgram) {
  write_object("const char* part(void) { return \"first\"; }");
  write_project(
      "[[variant.mine.link]]\nprogram = 'one'\nobjects = ['other.o']\nreplaces = ['part']\n");
  EXPECT_EQ(outputs(), "plain first\nplain plain\nplain plain\n");
  write_object("const char* part(void) { return \"again\"; }");
  EXPECT_EQ(outputs(), "plain again\nplain plain\nplain plain\n");
  write_object("int unrelated;");
  EXPECT_EQ(pgo({"build", "--variants", "mine", "--json"}).error_code(), "build-failed");
}

TEST_P(Edits, OneThatMatchesNothingIsRefused) {
  write_project("[[variant.mine.link]]\nprogram = 'three'\nflags = ['-s']\n");
  EXPECT_EQ(pgo({"build", "--variants", "mine", "--json"}).error_code(), "step-not-applied");
}

TEST_P(Edits, EachLayoutSeedMovesTheCodeAndNothingElse) {
  write_project("[variant.mine]\nlayout_seed = 1\n[variant.more]\nlayout_seed = 4\n");
  EXPECT_EQ(outputs(), "plain plain\nplain plain\nplain plain\n");
  must_pgo({"build", "--variants", "more"});
  EXPECT_EQ(shell("nm .pgo/build/*/one | grep ' T part' | sort -u | wc -l").out, "3\n");
}

INSTANTIATE_TEST_SUITE_P(Compilers, Edits, testing::Values("clang-22", "gcc-12"));

}  // namespace
}  // namespace pgokit::test
