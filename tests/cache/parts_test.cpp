#include <random>

#include "builder/compile_options.hpp"
#include "builder/source_inputs.hpp"
#include "sandbox/sandbox.hpp"
#include "support/cache.hpp"
#include "support/job_slots.hpp"

namespace pgokit::test {
namespace {

using Parts = Sandbox;

bool is_understood(const std::string& line) {
  return builder::as_single_compile(split_command(line), {}).has_value();
}

TEST_F(Parts, OnlyPlainCompilesOfOneSourceAreUnderstood) {
  for (const char* line :
       {"-c a.c", "-O2 -I x -DA=1 -MMD -MP -c -o b.o a.cc", "-x c++ -c a.h.in -o a.o"})
    EXPECT_TRUE(is_understood(line)) << line;
  for (const char* line : {"a.c",
                           "-c a.c b.c",
                           "-c a.S",
                           "-S a.c",
                           "-c -x c -",
                           "-c a.c -o -",
                           "-c a.c @more",
                           "-c a.cppm",
                           "-c a.c -fmodules",
                           "-c a.c -fprofile-use=mine",
                           "-c a.c -Wp,-MD,a.d",
                           "-c a.c -Wa,-al=list",
                           "-c a.c -mllvm -x",
                           "-c a.c -Xclang -x",
                           "-c a.c -fplugin=p.so",
                           "-c a.c -save-temps",
                           "-c a.c -include-pch a.pch",
                           "-c a.c -fsanitize=address",
                           "-c a.c -Ofast",
                           "-c a.c -gz"})
    EXPECT_FALSE(is_understood(line)) << line;
}

TEST_F(Parts, DepfilesOfBothCompilersGiveBackAnyFileName) {
  std::mt19937 random(5);
  const std::vector<std::string> letters = {"a", " ", "#", "$", "%", "é", "'", "=", "(", ";"};
  std::vector<std::string> files = {"a.c"};
  std::string source;
  for (int count = 0; count < 40; ++count) {
    std::string name = std::to_string(count);
    for (int length = 0; length < 6; ++length) name += letters[random() % letters.size()];
    files.push_back(name + ".h");
    write(files.back(), "");
    source += "#include \"" + files.back() + "\"\n";
  }
  write("a.c", source);
  for (const char* cc : {"clang-22", "gcc-12"})
    EXPECT_EQ(builder::prerequisites(must({cc, "-MM", "-MP", "-MQ", "o b.o", "a.c"}).out), files)
        << cc;
}

TEST_F(Parts, TrimmingKeepsWhatWasUsedLast) {
  const Cache cache(root / "cache");
  for (const char* key : {"a", "b", "c"}) {
    fs::last_write_time(cache.keep_bytes("1234", "kind", key),
                        fs::file_time_type::clock::now() - std::chrono::hours('z' - *key));
  }
  ASSERT_TRUE(cache.find("kind", "a"));
  write_file(cache.draft(), "left by a crash");
  cache.trim(8);
  EXPECT_THAT(files_below(root / "cache"),
              testing::ElementsAre(root / "cache/kind/a", root / "cache/kind/c"));
}

TEST_F(Parts, AnEntryThatOthersMayReadIsNotReplaced) {
  const Cache cache(root / "cache");
  for (const std::string text : {"first", "second"}) {
    write(text + "/file", text);
    EXPECT_EQ(read_file(cache.keep_unless_kept(root / text, "kind", "key") / "file"), "first");
  }
}

TEST_F(Parts, SlotsAreCountedAndGivenBack) {
  const JobSlots slots(root / "slots", 3);
  {
    const Descriptor one = slots.take();
    EXPECT_EQ(slots.take_all_free().size(), 2);
  }
  EXPECT_EQ(slots.take_all_free().size(), 3);
  slots.abandon_idle_work();
  EXPECT_TRUE(slots.take());
  EXPECT_ANY_THROW(static_cast<void>(slots.take(JobSlots::Urgency::when_idle)));
}

}  // namespace
}  // namespace pgokit::test
