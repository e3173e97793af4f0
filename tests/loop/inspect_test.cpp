// pgo inspect, on profiles and on binaries.
#include "loop/loop.hpp"

namespace pgokit::test {
namespace {

class Inspect : public Loop {
 protected:
  std::vector<std::string> kinds_of(const std::string& binary) const {
    return result_of({"inspect", binary}).at("build");
  }

  std::string stripped(const std::string& binary) const {
    must({"strip", "--strip-all", binary, "-o", "stripped"});
    return "stripped";
  }
};

TEST_F(Inspect, ProfileShowsOriginSharesAndHotFunctions) {
  write_tiny(R"([train]
normalize = false
[[workload]]
name = "job"
command = ["{program}", "{mode}", "{n}"]
matrix = { mode = ["add", "mix"], n = [30000, 10000] }
exclude = [{ mode = "add", n = 10000 }, { mode = "mix", n = 30000 }]
)");
  const std::string file = result_of({"train"})["profile"];
  const Json result = result_of({"inspect", file});
  EXPECT_EQ(result_of({"inspect", "profiles"}), result);
  EXPECT_EQ(result["kind"], "profile");
  EXPECT_EQ(result["functions"], 5);
  EXPECT_NEAR(entry(result["hot_functions"], "name", "add [main.c]")["share"].get<double>(), 0.375,
              0.001);
  const std::string text = must_pgo({"inspect", file}).out;
  EXPECT_THAT(text, HasSubstr("the project tiny, built with clang 22"));
  EXPECT_THAT(text, testing::ContainsRegex("job/mode=add,n=30000 +75.0% +add"));
  EXPECT_THAT(text, testing::ContainsRegex("job/mode=mix,n=10000 +25.0% +mix"));

  fs::copy_file(file, root / "alone.profdata");
  EXPECT_THAT(must_pgo({"inspect", "alone.profdata"}).out, HasSubstr("Origin: unknown"));
}

TEST_F(Inspect, ProfileInTheCurrentFolder) {
  write_tiny();
  must_pgo({"train"});
  for (const std::string name : {"pgo-*", "manifest.json", "."})
    EXPECT_THAT(shell("cd profiles && pgo inspect " + name).out, HasSubstr("the project tiny"))
        << name;
}

TEST_F(Inspect, DifferenceOfTwoProfiles) {
  write_tiny();
  must_pgo({"train"});
  fs::rename(root / "profiles", root / "old");
  replace_in("pgo.toml", R"("add")", R"("mix")");
  must_pgo({"train"});
  const Json result = result_of({"inspect", "old", "profiles"});
  EXPECT_NEAR(result["overlap"].get<double>(), 0, 0.01);
  const Json change = entry(result["changes"], "name", "mix_many");
  EXPECT_EQ(change["before"], 0);
  EXPECT_NEAR(change["after"].get<double>(), 0.5, 0.01);

  const Json same = result_of({"inspect", "old", "old"});
  EXPECT_NEAR(same["overlap"].get<double>(), 1, 0.001);
  EXPECT_EQ(same["changes"].size(), 0);
}

TEST_F(Inspect, BinariesAreKnownEvenStripped) {
  write_tiny();
  replace_in("pgo.toml", R"("-O2")", "'-O2', '-Wl,--gc-sections'");
  must_pgo({"train"});
  const Json variants = result_of({"build", "--variants", "release,instrumented,pgo"})["variants"];
  for (const auto& [variant, kind] :
       {std::pair{"release", "unknown"}, {"instrumented", "instrumented"}, {"pgo", "pgo"}}) {
    const std::string program = variants[variant]["program"];
    EXPECT_THAT(kinds_of(program), ElementsAre(kind));
    EXPECT_THAT(kinds_of(stripped(program)), ElementsAre(kind));
  }
  EXPECT_EQ(result_of({"inspect", "stripped"})["profile"], manifest()["profile"]["file"]);
}

TEST_F(Inspect, BoltedBinaryKeepsItsStamp) {
  write_tiny();
  replace_in("pgo.toml", R"("-O2")", "'-O2', '-Wl,-q'");
  must_pgo({"train"});
  const std::string program = result_of({"build"})["variants"]["pgo"]["program"];
  must({"llvm-bolt-22", program, "-o", "bolted"});
  EXPECT_THAT(kinds_of("bolted"), ElementsAre("pgo", "bolt"));
  must({"llvm-strip-22", "bolted"});
  EXPECT_THAT(kinds_of("bolted"), ElementsAre("pgo", "bolt"));
}

TEST_F(Inspect, BinariesThatOthersInstrumented) {
  write("main.c", two_modes);
  for (const std::string compiler : {"clang-14", "gcc"}) {
    must({compiler, "-fprofile-generate", "main.c", "-o", "theirs"});
    EXPECT_THAT(kinds_of(stripped("theirs")), ElementsAre("instrumented")) << compiler;
  }
  EXPECT_THAT(kinds_of(PGOKIT_PREFIX "/bin/pgo"), ElementsAre("unknown"));
}

TEST_F(Inspect, OtherFilesAreRefused) {
  expect_error({"inspect", "absent"}, 2, "no-file");
  write("notes", "Dear reader,\nthis is no profile.\n");
  write("empty", "");
  write("noise", "\x01\x02\xff\xfe");
  for (const std::string name : {"notes", "empty", "noise"}) {
    const Ran ran = pgo({"inspect", name});
    EXPECT_EQ(ran.status, 2) << ran;
    EXPECT_THAT(ran.err, HasSubstr(name));
  }
  write("cut", "\177ELF\2\1\1");
  expect_error({"inspect", "cut"}, 3, "unreadable-binary");
}

}  // namespace
}  // namespace pgokit::test
