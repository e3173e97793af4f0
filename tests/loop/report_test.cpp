// The report of a run, as JSON, as Markdown and on a terminal. The programs state their own times.
#include "loop/loop.hpp"

namespace pgokit::test {
namespace {

class Report : public Loop {
 protected:
  void write_timed(int pgo_milliseconds) const {
    write_tiny(script_workload);
    // The log is in .pgo, where it is no output of the run.
    write_job("echo $variant >> .pgo/order\ncase $variant in release) report 10;; pgo) report " +
              std::to_string(pgo_milliseconds) + ";; *) report 40;; esac");
  }
};

TEST_F(Report, JsonContract) {
  write_timed(5);
  const Json result = result_of({"run", "--gate"});
  EXPECT_EQ(result["schema"], 1);
  EXPECT_EQ(result["verdict"], "ship");
  EXPECT_EQ(result["chosen"], "pgo");
  for (const char* variant : {"release", "instrumented", "pgo"}) {
    const fs::path program = result["variants"][variant]["program"].get<std::string>();
    EXPECT_TRUE(program.is_absolute() && fs::is_regular_file(program)) << program;
  }
  ASSERT_EQ(result["comparisons"].size(), 2);
  const Json pgo = entry(result["comparisons"], "variant", "pgo");
  EXPECT_EQ(pgo["configuration"], "job");
  EXPECT_EQ(pgo["baseline"], "release");
  EXPECT_NEAR(pgo["speedup"].get<double>(), 2, 1e-6);
  EXPECT_LE(pgo["low"], pgo["speedup"]);
  EXPECT_GE(pgo["high"], pgo["speedup"]);
  EXPECT_EQ(pgo["outcome"], "faster");
  EXPECT_EQ(pgo["held_out"], false);
  const Json instrumented = entry(result["comparisons"], "variant", "instrumented");
  EXPECT_NEAR(instrumented["speedup"].get<double>(), 0.25, 1e-6);
  EXPECT_EQ(instrumented["outcome"], "slower");
  EXPECT_THAT(entry(result["findings"], "code", "not-held-out")["message"].get<std::string>(),
              HasSubstr("job"));
  EXPECT_EQ(result_of({"report"}), result);
}

TEST_F(Report, SlowerOrEqualHoldsAndOnlyAGateFails) {
  write_timed(20);
  const Ran slower = briefly({"run", "--json", "--gate"});
  EXPECT_EQ(slower.status, 1);
  EXPECT_EQ(slower.json()["verdict"], "hold");
  write_timed(10);
  const Json equal = result_of({"bench"});
  EXPECT_EQ(equal["verdict"], "hold");
  EXPECT_EQ(entry(equal["comparisons"], "variant", "pgo")["outcome"], "equivalent");
}

TEST_F(Report, OneSlowerConfigurationHolds) {
  write_tiny(R"([[workload]]
name = "job"
command = ["./job.sh", "{program}", "{mode}"]
matrix = { mode = ["add", "mix"] }
)");
  write_job("case $variant:$2 in pgo:add) report 1;; pgo:mix) report 12;; *) report 10;; esac");
  const Json result = result_of({"run"});
  EXPECT_EQ(result["verdict"], "hold");
  EXPECT_THAT(result["reason"].get<std::string>(), HasSubstr("job/mode=mix"));
}

TEST_F(Report, SeedFixesTheRandomOrder) {
  write_timed(5);
  must_pgo({"train"});
  const auto order_with = [&](const std::string& seed) {
    write(".pgo/order", "");
    result_of({"bench", "--seed", seed});
    return read(".pgo/order");
  };
  order_with("1");  // also measures coverage, which is then kept
  const std::string first = order_with("1");
  EXPECT_EQ(order_with("1"), first);
  EXPECT_NE(order_with("2"), first);
}

TEST_F(Report, TerminalAndMarkdownShowTheThreeVariants) {
  write_timed(5);
  const Ran ran = briefly({"run"});
  for (const char* text : {"tiny: ship", "10.0 ms", "2.000×", "0.250×", "instrumented"})
    EXPECT_THAT(ran.out, HasSubstr(text));
  EXPECT_EQ(must_pgo({"report"}).out, ran.out);
  EXPECT_EQ(must_pgo({"report", "--format", "markdown", "--output", "speed.md"}).out, "");
  EXPECT_THAT(read("speed.md"), testing::StartsWith("## tiny: ship\n"));
  EXPECT_THAT(read("speed.md"), HasSubstr("| configuration | release | instrumented | pgo |"));
  EXPECT_THAT(read("speed.md"), HasSubstr("| pgo | 2.000×"));
}

TEST_F(Report, UsersTextCannotBecomeMarkup) {
  write_tiny(R"toml([[workload]]
name = "a|b"
command = ["{program}", "add", "1", "{text}"]
matrix = { text = ["<b>*x*</b>", "[a](b) `c`", "two\nlines"] }
)toml");
  replace_in("pgo.toml", R"(name = "tiny")", "name = '<i>_tiny_'");
  const Json result = result_of({"run"});
  EXPECT_THAT(column(result["configurations"], "name"), Contains("a|b/text=two\nlines"));
  const std::string text = must_pgo({"report", "--format", "markdown"}).out;
  for (const char* escaped : {R"(## &lt;i\>\_tiny\_)", R"(| a\|b/text=&lt;b\>\*x\*&lt;/b\>)",
                              R"(\[a\](b) \`c\`)", "two lines"})
    EXPECT_THAT(text, HasSubstr(escaped));
  for (const char* raw : {"<i>", "<b>", "a|b", "[a](b)", "two\nlines"})
    EXPECT_THAT(text, Not(HasSubstr(raw)));
}

TEST_F(Report, RawSamplesAreInSqlite) {
  write_timed(5);
  const Json result = result_of({"run"});
  const Json pgo = result["configurations"][0]["variants"]["pgo"];
  const Ran query = must({"python3", "-c", R"(import sqlite3
for row in sqlite3.connect(".pgo/runs.db").execute(
    "SELECT count(*), max(reported) FROM samples WHERE variant = 'pgo' AND mode = 'solo'"):
  print(*row))"});
  EXPECT_EQ(query.out, pgo["runs"].dump() + " 0.005\n");
}

TEST_F(Report, WithoutARunSaysWhatToDo) {
  write_tiny();
  const Ran ran = pgo({"report"});
  EXPECT_GE(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("pgo run"));
}

}  // namespace
}  // namespace pgokit::test
