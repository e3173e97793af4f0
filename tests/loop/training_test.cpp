// What pgo-train runs, and what it stores.
#include "loop/loop.hpp"

namespace pgokit::test {
namespace {

using Training = Loop;

TEST_F(Training, StoresOneProfileAndItsManifest) {
  write_tiny();
  const fs::path profile = must({"pgo-train", "--json"}).json().at("profile").get<std::string>();
  const Json stored = manifest();
  EXPECT_EQ(profile, root / "profiles" / stored["profile"]["file"].get<std::string>());
  EXPECT_THAT(profile.string(), HasSubstr(stored["profile"]["digest"].get<std::string>()));
  EXPECT_EQ(stored["format"], 1);
  EXPECT_EQ(stored["compiler"]["family"], "clang");
  EXPECT_EQ(stored["chosen"], "pgo");
  EXPECT_THAT(stored.dump(), Not(HasSubstr(root.string())));
  EXPECT_EQ(stored_count("add"), 1000);
  EXPECT_THAT(must({"llvm-profdata-22", "show", profile}).out, HasSubstr("level: IR"));
  EXPECT_EQ(must({"ls", "-A", ".", "src"}).out,
            ".:\n.pgo\npgo.toml\nprofiles\nsrc\n\nsrc:\nmain.c\n");
}

TEST_F(Training, ReplacesTheEarlierProfileAndSparesOtherFiles) {
  write_tiny();
  write("profiles/README", "ours");
  const std::string first = result_of({"train"}).at("profile");
  replace_in("pgo.toml", "1000", "500");
  must_pgo({"train"});
  EXPECT_EQ(stored_count("add"), 500);
  EXPECT_FALSE(fs::exists(first));
  EXPECT_EQ(files_below(root / "profiles").size(), 3);
  EXPECT_EQ(read("profiles/README"), "ours");
}

TEST_F(Training, RunsEachCellOnceExceptTheExcluded) {
  write_tiny(R"([[workload]]
name = "job"
command = ["./job.sh", "{program}", "{mode}", "{n}"]
matrix = { mode = ["add", "mix"], n = [1, 2] }
exclude = [{ mode = "mix", n = 1 }]
[[workload]]
name = "timed-only"
command = ["false"]
eval = { n = 1 }
)");
  write_job("echo $2 $3 >> runs");
  must_pgo({"train"});
  EXPECT_EQ(read("runs"), "add 1\nadd 2\nmix 2\n");
  EXPECT_THAT(column(manifest()["configurations"], "name"),
              ElementsAre("job/mode=add,n=1", "job/mode=add,n=2", "job/mode=mix,n=2"));
  fs::remove_all(root / "profiles");
  must_pgo({"train", "--only", "*mode=mix*"});
  EXPECT_THAT(column(manifest()["configurations"], "name"), ElementsAre("job/mode=mix,n=2"));
}

TEST_F(Training, ValuesStayOneArgumentAndMeetNoShell) {
  write_tiny(R"([[workload]]
name = "job"
command = ["./job.sh", "{program}", "add", "1", "{text}", "v{version}", "{{text}}", "{source}", ""]
train = { text = "a b; $HOME '*'", version = 3.10 }
)");
  write_job(R"(shift 3; printf '<%s>' "$@" > words)");
  must_pgo({"train"});
  EXPECT_EQ(read("words"), "<a b; $HOME '*'><v3.10><{text}><" + (root / "src").string() + "><>");
}

TEST_F(Training, WorkloadsRunInTheConfigsFolder) {
  write_tiny(script_workload);
  write_job("pwd > place");
  must({"sh", "-c", "cd src && pgo-train --config ../pgo.toml"});
  EXPECT_EQ(read("place"), root.string() + "\n");
  EXPECT_EQ(stored_count("add"), 10);
}

TEST_F(Training, OverlappingRunsMeet) {
  write_tiny(R"([[workload]]
name = "job"
command = ["./job.sh", "{program}", "{mode}"]
matrix = { mode = ["add", "mix"] }
overlap = true
timeout = "60s"
)");
  write_job("touch $2.here; until [ -e add.here -a -e mix.here ]; do sleep 0.01; done");
  must_pgo({"train", "--jobs", "2"});
  EXPECT_EQ(stored_count("add"), 10);
  EXPECT_EQ(stored_count("mix"), 10);
}

TEST_F(Training, OtherRunsNeverMeet) {
  write_tiny(script_workload + "matrix = { n = [1, 2, 3] }");
  write_job("echo in >> order; sleep 0.05; echo out >> order");
  must_pgo({"train", "--jobs", "3"});
  EXPECT_EQ(read("order"), "in\nout\nin\nout\nin\nout\n");
}

TEST_F(Training, TwoCommandsAtOnceTakeTurns) {
  write_tiny();
  must({"sh", "-c", "pgo-train & pgo-train && wait $!"});
  EXPECT_EQ(stored_count("add"), 1000);
}

TEST_F(Training, SourceChangeRebuilds) {
  write_tiny();
  must_pgo({"train"});
  replace_in("src/main.c", "add();", "{ add(); add(); }");
  must_pgo({"train"});
  EXPECT_EQ(stored_count("add"), 2000);
}

}  // namespace
}  // namespace pgokit::test
