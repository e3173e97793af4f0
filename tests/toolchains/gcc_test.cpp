// The ways in which GCC loses a profile and exits 0.
#include "toolchains/toolchains.hpp"

namespace pgokit::test {
namespace {

class Gcc : public Toolchains, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (cc.empty()) GTEST_SKIP() << "PGOKIT_TEST_GCC is not set";
    write_c_sources();
  }

  void expect_whole_profile() const {
    train();
    EXPECT_EQ(stored_count("work"), 100);
    EXPECT_DOUBLE_EQ(applied_share(), 1);
  }

  // `tiny WAY N` makes N indirect calls: to `left` if WAY is "l", and otherwise to `right`.
  void write_two_ways(const std::string& workloads) const {
    write("src/main.c", R"(#include <stdlib.h>
static volatile int sink;
void left(void) { sink = 1; }
void right(void) { sink = 2; }
void (*volatile target)(void);
int main(int argc, char** argv) {
  target = argv[1][0] == 'l' ? left : right;
  for (int turns = atoi(argv[2]); turns > 0; --turns) target();
}
)");
    write_config(cc, shell_build("cc -O2 -fopt-info-optimized=notes -c main.c; cc main.o -o tiny"),
                 workloads);
  }

  const std::string cc = compiler_for(GetParam());
};

INSTANTIATE_TEST_SUITE_P(Both, Gcc, testing::Values("gcc-12", current_gcc),
                         [](const auto& each) { return replace_all(each.param, "-", "_"); });

// CMake names sources by their full paths.
TEST_P(Gcc, MovedCheckoutKeepsStaticFunctions) {
  write_config(cc, write_build_file("cmake"));
  train();
  move_checkout("some/other place");
  EXPECT_DOUBLE_EQ(applied_share(), 1);
}

TEST_P(Gcc, InsertedBlankLineUnderWerror) {
  write_config(cc, write_build_file("make"));
  train();
  write("src/lib/part.c", "\n" + read("src/lib/part.c"));
  EXPECT_DOUBLE_EQ(applied_share(), 1);
}

TEST_P(Gcc, OneChangedFunctionLosesOnlyItsOwnWeight) {
  write_config(cc, write_build_file("make"));
  train();
  replace_in("src/lib/part.c", "sink = 1;", "while (sink > 5) sink = sink - 2;");
  const Json lost = pgo({"check", "--json"}).json().at("lost");
  ASSERT_EQ(lost.size(), 1);
  EXPECT_EQ(lost[0].at("name"), "work");
}

// GCC knows a function by its number in the file.
TEST_P(Gcc, FunctionInsertedAboveOthersIsNoticed) {
  write_config(cc, write_build_file("make"));
  train();
  write("src/lib/part.c", "int first(void) { return 1; }\n" + read("src/lib/part.c"));
  expect_stale();
}

TEST_P(Gcc, NewSourceFileUnderWerror) {
  write_config(cc, write_build_file("make"));
  train();
  write("src/extra.c", "int extra(int number) { return number + 1; }\n");
  replace_in("src/Makefile", "tiny: main.o", "tiny: extra.o main.o");
  EXPECT_DOUBLE_EQ(applied_share(), 1);
}

TEST_P(Gcc, ProjectPathOf300Characters) {
  write_config(cc, write_build_file("make"));
  move_checkout(fs::path(std::string(150, 'a')) / std::string(150, 'b'));
  expect_whole_profile();
}

TEST_P(Gcc, ObjectPathTooLongIsRefused) {
  const std::string folder = std::string(150, 'a') + "/" + std::string(150, 'b');
  write_config(cc, shell_build("mkdir -p " + folder + "; cc -c main.c -o " + folder + "/main.o"));
  const Ran ran = pgo({"train"});
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err, HasSubstr("over 250 characters"));
}

TEST_P(Gcc, AbsoluteObjectPaths) {
  write_config(cc, shell_build(R"(cc -O2 -c "$PWD/main.c" -o "$PWD/main.o"
cc -O2 -c "$PWD/lib/part.c" -o "$PWD/lib/part.o"; cc main.o lib/part.o -o "$PWD/tiny")"));
  expect_whole_profile();
}

TEST_P(Gcc, AbsoluteObjectPathJoinedToItsOption) {
  write_config(cc, shell_build(R"(cc -O2 -c lib/part.c "-o$PWD/lib/part.o"
cc -O2 main.c lib/part.o -o tiny)"));
  expect_whole_profile();
}

TEST_P(Gcc, ObjectsAboveAndBesideTheWorkingDirectory) {
  write_config(cc, shell_build(R"(mkdir -p out; cd lib; cc -O2 -c part.c -o ../out/part.o
cc -O2 -c ../main.c -o ./main.o; cc main.o ../out/part.o -o ../tiny)"));
  expect_whole_profile();
}

TEST_P(Gcc, ObjectNamesWithItsOwnEscapes) {
  write_config(cc, shell_build(R"(mkdir -p 'c#'; cc -O2 -c lib/part.c -o 'c#/a^b.o'
cc -O2 main.c 'c#/a^b.o' -o tiny)"));
  expect_whole_profile();
}

TEST_P(Gcc, SeveralSourcesInOneLink) {
  write_config(cc, shell_build("cc -O2 main.c lib/part.c -o tiny"));
  expect_whole_profile();
}

TEST_P(Gcc, SeveralSourcesInOneCompile) {
  write_config(cc, shell_build("cc -O2 -c main.c lib/part.c; cc main.o part.o -o tiny"));
  expect_whole_profile();
}

TEST_P(Gcc, CountsSurviveExecWithAClearedEnvironment) {
  write("src/main.c", R"(#include <stdlib.h>
#include <unistd.h>
void drive(int times);
int main(void) {
  drive(60);
  if (vfork() == 0) execl("/bin/true", "true", NULL);
  drive(40);
  clearenv();
  execl("/bin/true", "true", NULL);
}
)");
  write_config(cc, shell_build("cc -O2 main.c lib/part.c -o tiny"));
  expect_whole_profile();
}

TEST_P(Gcc, LinkTimeOptimisation) {
  write_config(cc, shell_build("cc -O2 -flto -c main.c lib/part.c\n"
                               "cc -O2 -flto main.o part.o -o tiny"));
  expect_whole_profile();
}

TEST_P(Gcc, FractionalWeightsWithIndirectCalls) {
  write_two_ways(R"([[workload]]
name = "left"
command = ["{program}", "l", "1000"]
weight = 0.25
[[workload]]
name = "right"
command = ["{program}", "r", "1000"]
weight = 1.5
)");
  const fs::path profile = train().json().at("profile").get<std::string>();
  const uint64_t left = stored_count("left");
  const uint64_t right = stored_count("right");
  ASSERT_GE(left, 1000);
  EXPECT_NEAR(static_cast<double>(right) / static_cast<double>(left), 6, 0.01);

  const size_t name = cc.rfind("gcc");
  const std::string dump =
      must({std::string(cc).replace(name, 3, "gcov-dump"), "-l", "-r", profile / "main.gcda"}).out;
  const std::string total = std::to_string(left + right);
  EXPECT_THAT(dump, HasSubstr("sum_max=" + total + "\n"));
  EXPECT_THAT(dump, testing::ContainsRegex("indirect_call 6 counts: " + total + " 2 [0-9]+ " +
                                           std::to_string(right) + " [0-9]+ " +
                                           std::to_string(left) + " "));
  EXPECT_DOUBLE_EQ(applied_share(), 1);
  EXPECT_THAT(read(".pgo/build/pgo/notes"), testing::ContainsRegex("Inlin[a-z]+ right"));
}

TEST_P(Gcc, Thunks) {
  write("src/main.cpp", R"(static volatile int sink;
__attribute__((noinline)) static void work() { sink = 1; }
struct Left { virtual void left() {} };
struct Right { virtual void right() {} };
struct Both : Left, Right { void right() override; };
void Both::right() { work(); }
extern "C" void drive(int times);
int main() {
  Right* volatile right = new Both;
  for (int turn = 0; turn < 100; ++turn) right->right();
  drive(50);
}
)");
  for (const char* lines :
       {"cc -O2 -c lib/part.c; c++ -O2 -c main.cpp -o main.o; c++ main.o part.o -o tiny",
        "c++ -O2 main.cpp -x c lib/part.c -o tiny"}) {
    write_config(cc, shell_build(lines));
    train();
    EXPECT_EQ(stored_count("_ZL4workv"), 100) << lines;
    EXPECT_DOUBLE_EQ(applied_share(), 1) << lines;
  }
}

TEST_P(Gcc, CxxNames) {
  write("src/main.cpp", R"(static volatile int sink;
namespace shapes {
struct Base { virtual ~Base() { sink = 0; } virtual void draw() = 0; };
template <typename T> struct Box : Base {
  __attribute__((noinline)) Box() { sink = 3; }
  __attribute__((noinline)) void draw() override { sink = sizeof(T); }
  __attribute__((noinline)) void operator()(void (*call)(int)) { call(1); }
};
}
namespace { __attribute__((noinline)) void hidden(int value) { sink = value; } }
int main() {
  for (int turn = 0; turn < 100; ++turn) {
    shapes::Box<int> box;
    shapes::Base* volatile base = &box;
    base->draw();
    box(hidden);
    box([](int value) { sink = value + 1; });
  }
}
)");
  write_config(cc, shell_build("c++ -O2 main.cpp -o tiny"));
  const std::string profile = train().json().at("profile");
  EXPECT_EQ(stored_count("_ZN6shapes3BoxIiE4drawEv"), 100);
  EXPECT_DOUBLE_EQ(applied_share(), 1);
  const std::string shown = must_pgo({"inspect", profile}).out;
  EXPECT_THAT(shown, HasSubstr("shapes::Box<int>::draw()"));
  EXPECT_THAT(shown, HasSubstr("(anonymous namespace)::hidden(int)"));
}

TEST_P(Gcc, CrossvalAndInspect) {
  write_two_ways(R"([[workload]]
name = "job"
command = ["{program}", "{way}", "1000"]
matrix = { way = ["l", "r"] }
)");
  const Json result =
      must_pgo({"crossval", "--by", "way", "--mode", "train-on-one", "--json", "--budget", "1ms"})
          .json();
  EXPECT_EQ(result.at("groups"), Json::array({"way=l", "way=r"}));
  // Half of each run's counts are the loop's.
  EXPECT_NEAR(result.at("overlap")[0][1].get<double>(), 0.5, 0.01);

  const std::string profile = train().json().at("profile");
  const Json inspection = must_pgo({"inspect", profile, "--json"}).json();
  EXPECT_EQ(inspection.at("functions"), 3);
  EXPECT_EQ(inspection.at("hot_functions")[0].at("name"), "main");
  EXPECT_NEAR(must_pgo({"inspect", profile, profile, "--json"}).json().at("overlap").get<double>(),
              1, 1e-9);
  const auto kinds = [&](const std::string& variant) {
    must_pgo({"build", "--variants", variant});
    return must_pgo({"inspect", ".pgo/build/" + variant + "/tiny", "--json"}).json().at("build");
  };
  EXPECT_EQ(kinds("instrumented"), Json::array({"instrumented"}));
  EXPECT_EQ(kinds("pgo"), Json::array({"pgo"}));
}

}  // namespace
}  // namespace pgokit::test
