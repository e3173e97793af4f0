// Whether an input is held out follows from contents, never from a label.
#include "loop/loop.hpp"

namespace pgokit::test {
namespace {

class HeldOut : public Loop {
 protected:
  void SetUp() override {
    write("a.txt", "first text");
    write("copy.txt", "first text");
    write("b.txt", "second text");
  }

  static std::string reading(const std::string& name, const std::string& keys) {
    return "[[workload]]\nname = '" + name +
           "'\ncommand = ['{program}', 'add', '10', '--file={input}']\n" + keys + "\n";
  }

  static bool is_held_out(const Json& result, const std::string& configuration) {
    return entry(result.at("comparisons"), "configuration", configuration).at("held_out");
  }
};

TEST_F(HeldOut, OnlyDifferentContentsAre) {
  fs::create_symlink("a.txt", root / "link.txt");
  write_tiny(reading("job", R"(train = { input = "a.txt" }
eval = { input = ["a.txt", "./a.txt", "copy.txt", "link.txt", "b.txt"] })"));
  const Json result = result_of({"run"});
  for (const std::string name : {"a.txt", "./a.txt", "copy.txt", "link.txt"})
    EXPECT_FALSE(is_held_out(result, "job/input=" + name)) << name;
  EXPECT_TRUE(is_held_out(result, "job/input=b.txt"));
  EXPECT_THAT(column(result["findings"], "code"), Contains("not-held-out"));
}

TEST_F(HeldOut, DifferentNumbersAre) {
  write_tiny();
  const Json result = result_of({"run"});
  EXPECT_TRUE(is_held_out(result, "job"));
  EXPECT_THAT(column(result["findings"], "code"), Not(Contains("not-held-out")));
}

TEST_F(HeldOut, WorkloadWithoutInputsIsMarked) {
  write_tiny("[[workload]]\nname = 'job'\ncommand = ['{program}', 'add', '10']");
  EXPECT_FALSE(is_held_out(result_of({"run"}), "job"));
  EXPECT_THAT(must_pgo({"report"}).out, HasSubstr("job (not held out)"));
}

TEST_F(HeldOut, InputThatAnotherWorkloadTrainsOnIsNot) {
  write_tiny(reading("trained", "train = { input = 'a.txt' }") +
             reading("timed", "eval = { input = 'copy.txt' }"));
  const Json result = result_of({"run"});
  EXPECT_FALSE(is_held_out(result, "timed"));
  EXPECT_THAT(column(result["configurations"], "name"), ElementsAre("timed"));
}

TEST_F(HeldOut, SwappingTheLabelsAfterTrainingChangesNothing) {
  write_tiny(reading("job", "train = { input = 'a.txt' }\neval = { input = 'b.txt' }"));
  must_pgo({"train"});
  write_tiny(reading("job", "train = { input = 'b.txt' }\neval = { input = 'a.txt' }"));
  EXPECT_FALSE(is_held_out(result_of({"bench"}), "job"));
}

TEST_F(HeldOut, TrainingInputRenamedToTheTimedOneIsNot) {
  write_tiny(reading("job", "train = { input = 'a.txt' }\neval = { input = 'b.txt' }"));
  must_pgo({"train"});
  fs::rename(root / "a.txt", root / "b.txt");
  EXPECT_FALSE(is_held_out(result_of({"bench"}), "job"));
}

TEST_F(HeldOut, StdinAndFoldersCountByContents) {
  write("one/text", "same");
  write("two/text", "same");
  write_tiny(reading("folder", "train = { input = 'one' }\neval = { input = 'two' }") + R"(
[[workload]]
name = "piped"
command = ["{program}", "mix", "10"]
stdin = "{input}"
train = { input = "a.txt" }
eval = { input = ["copy.txt", "b.txt"] }
)");
  const Json result = result_of({"run"});
  EXPECT_FALSE(is_held_out(result, "folder"));
  EXPECT_FALSE(is_held_out(result, "piped/input=copy.txt"));
  EXPECT_TRUE(is_held_out(result, "piped/input=b.txt"));
}

TEST_F(HeldOut, FollowsWhatTrainingReadOfAFolder) {
  for (const char* name : {"a.txt", "b.txt", "skipped.md", "part/c.txt"})
    write(fs::path("corpus") / name, std::string("the text of ") + name);
  write("trained.list", "corpus/a.txt\ncorpus/b.txt\n");
  write("mixed.list", "corpus/a.txt\nb.txt\n");
  write_script("job.sh", R"sh("$1" add 10; cat a.txt $(find $2 -name '*.txt') > /dev/null)sh");
  write_tiny(R"([[workload]]
name = "job"
command = ["./job.sh", "{program}", "{input}"]
train = { input = "corpus" }
eval = { input = ["corpus/a.txt", "corpus/part", "corpus/*.txt", "trained.list", "copy.txt",
                  "corpus/skipped.md", "mixed.list", "b.txt"] }
)");
  // The second training takes its counts from the cache.
  for (int training = 0; training < 2; ++training) {
    const Json result = result_of({"run", "--variants", "release,pgo"});
    std::vector<bool> held_out;
    for (const Json& each : result["comparisons"]) held_out.push_back(each["held_out"]);
    EXPECT_THAT(held_out, ElementsAre(false, false, false, false, false, true, true, true));
  }
}

TEST_F(HeldOut, InputThatTheCommandNeverUsesIsNot) {
  write_tiny(R"([[workload]]
name = "job"
command = ["{program}", "add", "10"]
train = { input = "a.txt" }
eval = { input = "b.txt" }
)");
  EXPECT_FALSE(is_held_out(result_of({"run"}), "job"));
}

}  // namespace
}  // namespace pgokit::test
