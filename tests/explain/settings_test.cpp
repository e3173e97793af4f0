#include <gmock/gmock.h>

#include "explain/flags.hpp"
#include "explain/function_times.hpp"
#include "explain/portability.hpp"
#include "explain/setting_changes.hpp"
#include "explain/symbols.hpp"

namespace pgokit::explain {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

TEST(Flags, OnlyWhatShapesTheCodeIsKept) {
  const std::vector<Command> calls = {
      split_command("-O3 -Wall -I /s/include -D X=1 -fplt -MD -MF a.d -o a.o -c /s/a.c -O1 "
                    "-fno-plt -DDATA=/s/data -mavx2"),
      split_command("-O1 -DX=1 -fno-plt -DDATA=/s/data -c /s/b.c -ob.o")};
  EXPECT_THAT(
      effective_flags(calls, CallKind::compile, {{"source", "/s"}}),
      ElementsAre("-DDATA={source}/data", "-DX=1", "-O1", "-fno-plt", "-mavx2 (some files)"));
  EXPECT_THAT(effective_flags({split_command("a.o lib/libz.a -o z -l m -Wl,-rpath,/b -Wl,-z,now")},
                              CallKind::link, {}),
              ElementsAre("-Wl,-z,now", "-lm", "libz.a"));
}

TEST(Flags, RustcsBookkeepingIsLeftOut) {
  const Command call = split_command(
      "--crate-name a --edition=2021 src/main.rs -C opt-level=3 -C metadata=12 --out-dir /b "
      "--cfg 'feature=\"simd\"' --extern b=/b/libb.rlib -L dependency=/b");
  EXPECT_THAT(effective_flags({call}, CallKind::compile, {}),
              ElementsAre("--cfg feature=\"simd\"", "--edition=2021", "-Copt-level=3"));
}

TEST(SettingChanges, PairsOptionsByWhatTheySet) {
  const Recipe good{.args = {"-DA=OFF", "-DSAME=1", "-DGONE=1"}, .flags = {"-O3"}};
  const Recipe bad{
      .cc = "gcc", .args = {"-DSAME=1", "-D", "A:BOOL=ON", "--features", "x"}, .flags = {"-O1"}};
  const SettingChanges changes(good, bad);
  EXPECT_THAT(changes.names(),
              ElementsAre("cc=gcc", "-D A:BOOL=ON", "--features x", "without -DGONE=1", "-O1"));
  const Recipe some = changes.applied({2, 3});
  EXPECT_THAT(some.args, ElementsAre("-DA=OFF", "-DSAME=1", "--features", "x"));
  EXPECT_THAT(some.flags, ElementsAre("-O3"));
  EXPECT_EQ(some.cc, "");
  const Recipe all = changes.applied({0, 1, 2, 3, 4});
  EXPECT_EQ(std::tie(all.args, all.flags, all.cc), std::tie(bad.args, bad.flags, bad.cc));
}

BuildFacts needing(const std::vector<std::string>& versions) {
  BuildFacts facts{.code_bytes = 1};
  for (const std::string& version : versions) add_symbol_version(facts.needs, version);
  return facts;
}

TEST(Versions, CompareAsNumbersAndOnlyWhereSomeSystemLacksThem) {
  const BuildFacts old = needing({"GLIBC_2.9", "GLIBC_2.17", "GLIBC_PRIVATE", "GLIBCXX_3.4.21"});
  EXPECT_THAT(further_needs(old, needing({"GLIBC_2.28", "CXXABI_1.3.13"})),
              ElementsAre("glibc 2.28 instead of 2.17", HasSubstr("3.4.29 instead of 3.4.21")));
  EXPECT_THAT(further_needs(old, needing({"GLIBC_2.9", "CXXABI_1.3.9"})), IsEmpty());
  EXPECT_THAT(further_needs(needing({"GLIBC_2.2.5"}), needing({"GLIBC_2.14"})), IsEmpty());
  EXPECT_THAT(further_needs(needing({"GLIBC_2.34", "GLIBCXX_3.4.9"}),
                            needing({"GLIBC_2.34", "GLIBCXX_3.4.29"})),
              IsEmpty());
  EXPECT_THAT(further_needs(BuildFacts(), old), IsEmpty());
  EXPECT_THAT(further_needs(needing({"GLIBC_2.28"}), needing({"GLIBCXX_3.4.24"})), IsEmpty());
  EXPECT_THAT(further_needs(needing({"GLIBC_2.28"}), needing({"GLIBCXX_3.4.25"})), SizeIs(1));
  EXPECT_THAT(further_needs(needing({"GLIBC_2.34"}), needing({"CXXABI_1.3.99"})), SizeIs(1));
}

TEST(Levels, ARiseIsPutDownToInliningOnlyBetweenLikeBuilds) {
  const BuildFacts baseline{.code_bytes = 1, .needs = {.level = 1, .dispatched_level = 3}};
  const BuildFacts inlined{
      .compile_flags = {"-flto"}, .link_flags = {"-flto"}, .needs = {3, "vaddps in main"}};
  EXPECT_THAT(further_needs(baseline, inlined), IsEmpty());
  std::vector<BuildFacts> others(7, inlined);
  others[0].options = {{"USE_AVX", "ON"}};
  others[1].compiler = "gcc 12.2.0";
  others[2].needs.level_reason = marked_by_linker;
  others[3].link_flags = {"-Wl,-z,x86-64-v2"};
  others[4].compile_flags = {"--cfg feature=\"avx\""};
  others[5].compile_flags = {"-mavx2"};
  others[6].origin = "0123456789ab";
  for (size_t index = 0; index < others.size(); ++index)
    EXPECT_THAT(further_needs(baseline, others[index]), ElementsAre(HasSubstr("x86-64-v3")))
        << index;
}

TEST(FunctionTimes, JoinsAFunctionsPiecesAcrossBuilds) {
  FunctionTimes times;
  for (size_t round = 0; round < 8; ++round) {
    times.add(FunctionTimes::before, round,
              " 10000000 \ta\t[.] _Z4worki\n 5000000\ta\t[.] _ZN1a1f17h0123456789abcdefE\n");
    times.add(FunctionTimes::after, round,
              " 20000000 \tb\t[.] _Z4worki.llvm.1\n 10000000\tb\t[.] _Z4worki.cold\n"
              " 5000000\tb\t[.] _ZN1a1f17hfedcba9876543210E.llvm.2\n 1000000\tb\t[.] 0x0000001a\n");
  }
  const std::vector<FunctionChange> changes = times.changes();
  ASSERT_EQ(changes.size(), 3U);
  EXPECT_EQ(changes[0].name, "work(int)");
  EXPECT_NEAR(changes[0].after.count(), 0.03, 1e-9);
  EXPECT_TRUE(changes[0].is_sure);
  EXPECT_EQ(changes[1].name, "unnamed code in b");
  EXPECT_EQ(changes[2].name, "a::f");
  EXPECT_FALSE(changes[2].is_sure);
}

TEST(FunctionTimes, StrippingMakesNoFunctionFaster) {
  FunctionTimes times;
  for (size_t round = 0; round < 8; ++round) {
    times.add(FunctionTimes::before, round,
              " 90000000\ta\t[.] hidden\n 10000000\ta\t[.] exported\n");
    times.add(FunctionTimes::after, round,
              " 90000000\tb\t[.] 0x0000001a\n 30000000\tb\t[.] exported\n");
  }
  const std::vector<FunctionChange> changes = times.changes();
  ASSERT_EQ(changes.size(), 3U);
  for (const FunctionChange& change : changes)
    EXPECT_EQ(change.is_sure, change.name == "exported") << change.name;
}

TEST(Symbols, ABriefNameIsTheQualifiedNameAlone) {
  EXPECT_EQ(brief_name("std::vector<int> a::B<c<d>, 2>::f<int>(g (*)(int)) const"), "a::B::f");
  EXPECT_EQ(brief_name("a::(anonymous namespace)::B::operator()(int)"), "a::B::operator()");
  for (const char* name : {"main", "the kernel", "operator<(A, A)", "operator new(unsigned long)"})
    EXPECT_EQ(brief_name(name), name);
}

}  // namespace
}  // namespace pgokit::explain
