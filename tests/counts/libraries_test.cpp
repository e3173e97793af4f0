// Shared libraries, each of which has a profile runtime of its own.
#include "counts/counts.hpp"

namespace pgokit::test {
namespace {

const std::string build_library = "cc -O2 -fPIC -shared library.c -o libpart.so\n";
const std::string link_to_library = R"(cc -O2 main.c -L. -lpart -Wl,-rpath,'$ORIGIN' -o tiny)";
const std::string run_with_library = R"(command = ["{program}", "{build}/libpart.so"])";

TEST_P(Counts, LinkedLibraryThroughForkAndExit) {
  write_source("library.c", "COUNTED(part)");
  write_main(R"(
    REPEAT(100, work);
    REPEAT(50, part);
    pid_t child = fork();
    if (child == 0) { REPEAT(7, part); _exit(0); }
    await(child);)",
             "void part(void);");
  write_project(run_with_library, build_library + link_to_library);
  train();
  EXPECT_EQ(stored_count("work"), 100);
  EXPECT_EQ(stored_count("part"), 57);
  EXPECT_EQ(counting(), "plain");
  EXPECT_DOUBLE_EQ(applied_share(), 1);
}

TEST_P(Counts, CodeThatBypassesTheWrapperIsRefusedIfItIsLinkedIn) {
  write_source("library.c", "COUNTED(part)");
  write_source("tool.c", "int main(void) {}");
  write_main("REPEAT(100, work); REPEAT(50, part);", "void part(void);");
  const auto build_with = [&](const std::string& compiler) {
    write_project(R"(command = ["{program}"])",
                  "/usr/bin/gcc -c tool.c\n" + compiler +
                      " -O2 -c library.c; ar rc libpart.a library.o; rm library.o\n"
                      "cc -O2 main.c libpart.a -o tiny");
  };
  build_with("/usr/bin/gcc");
  const Ran ran = pgo({"train", "--json"});
  EXPECT_EQ(ran.error_code(), "compiler-bypassed");
  EXPECT_THAT(ran.err, HasSubstr("compile library.c (in libpart.a) through"));
  build_with("cc");
  train();
  EXPECT_EQ(stored_count("part"), 50);
}

TEST_P(Counts, SourcesOfOneNameInOneCall) {
  write_source("a/util.c", "COUNTED(first)");
  write_source("b/util.c", "COUNTED(second)");
  write_main("REPEAT(10, first); REPEAT(20, second);", "void first(void), second(void);");
  write_project(R"(command = ["{program}"])", "cc -O2 main.c a/util.c b/util.c -o tiny");
  if (is_gcc()) {
    EXPECT_THAT(pgo({"train"}).err, HasSubstr("a/util.c and b/util.c apart"));
    return;
  }
  train();
  EXPECT_EQ(stored_count("first"), 10);
  EXPECT_EQ(stored_count("second"), 20);
}

TEST_P(Counts, LibraryThatEndsTheProcessAndHidesItsSymbols) {
  write_source("library.c", "COUNTED(part) void finish(void) { REPEAT(50, part); _exit(0); }");
  write("src/exports", "{ global: finish; local: *; };");
  write_main("REPEAT(100, work); finish();", "void finish(void);");
  write_project(run_with_library,
                "cc -O2 -fPIC -shared -Wl,--version-script=exports,--no-undefined library.c "
                "-o libpart.so\n" +
                    link_to_library);
  train();
  EXPECT_EQ(stored_count("work"), 100);
  EXPECT_EQ(stored_count("part"), 50);
  EXPECT_EQ(counting(), "plain");
}

TEST_P(Counts, LibraryOpenedAndClosedTwice) {
  write_source("library.c", "COUNTED(part)");
  write_main(R"(
    for (int round = 0; round < 2; ++round) {
      void* library = dlopen(argv[1], RTLD_NOW);
      void (*part)(void) = dlsym(library, "part");
      REPEAT(50, part);
      dlclose(library);
    }
    REPEAT(100, work);
    pid_t child = fork();
    if (child == 0) _exit(0);
    return await(child);)",
             "#include <dlfcn.h>");
  write_project(run_with_library, build_library + "cc -O2 main.c -ldl -o tiny");
  train();
  EXPECT_EQ(stored_count("work"), 100);
  EXPECT_EQ(stored_count("part"), 100);
}

TEST_P(Counts, OpenedLibraryAtSigterm) {
  write_source("library.c", "COUNTED(part)");
  write_main(R"(
    void (*part)(void) = dlsym(dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL), "part");
    REPEAT(50, part);
    REPEAT(100, work);
    raise(SIGTERM);)",
             "#include <dlfcn.h>");
  write_project(run_with_library + "\nexit_status = 143",
                build_library + "cc -O2 -rdynamic main.c -ldl -o tiny");
  train();
  EXPECT_EQ(stored_count("work"), 100);
  EXPECT_EQ(stored_count("part"), 50);
}

TEST_P(Counts, LinkedLibraryAtSigkill) {
  write_source("library.c", "COUNTED(part)");
  write_main("REPEAT(100, work); REPEAT(50, part); raise(SIGKILL);", "void part(void);");
  write_project(R"(command = ["sh", "-c", "{program}; true"])", build_library + link_to_library);
  if (refuses_for_lost_counts()) return;
  train();
  EXPECT_EQ(stored_count("work"), 100);
  EXPECT_EQ(stored_count("part"), 50);
}

TEST_P(Counts, LibraryUnderPythonMultiprocessing) {
  write_source("library.c", "COUNTED(part)");
  write("drive.py", R"(import ctypes, multiprocessing, sys
library = ctypes.CDLL(sys.argv[1])
def ten_calls(_):
    for _ in range(10):
        library.part()
library.part()
with multiprocessing.get_context("fork").Pool(2) as pool:
    pool.map(ten_calls, range(5))
    pool.close()  # or SIGTERM may come first, on which counts are written
    pool.join()
)");
  write_project(R"(command = ["python3", "drive.py", "{program}"])",
                "cc -O2 -fPIC -shared library.c -o tiny");
  if (refuses_for_lost_counts()) return;  // Python's own _exit is not wrapped
  train();
  EXPECT_EQ(stored_count("part"), 51);
}

// As Google Benchmark does from 1.9.3.
TEST_P(Counts, SystemLibraryThatStartsTheProgramAgain) {
  write("system/again.c", R"(#include <unistd.h>
void again(char* self) { execv(self, (char*[]){self, "again", 0}); })");
  must({"cc", "-fPIC", "-shared", "system/again.c", "-o", "system/libagain.so"});
  write_main("REPEAT(100, work); if (argc == 1) again(argv[0]);", "void again(char*);");
  write_project(R"(command = ["{program}"])",
                "cc -O2 main.c " + shell_line({root / "system/libagain.so"}) + " -o tiny");
  train();
  EXPECT_EQ(stored_count("work"), 200);
  EXPECT_EQ(counting(), "plain");
}

}  // namespace
}  // namespace pgokit::test
