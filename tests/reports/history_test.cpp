// Past runs and cross-validations, by themselves and beside a run.
#include "reports/stored_runs.hpp"

namespace pgokit::test {
namespace {

using PastRuns = StoredRuns;

TEST_F(PastRuns, HaveTheirSamplesReadOnlyOnce) {
  save(matrix_run());
  const Json first = must_pgo({"history", "--json"}).json();
  EXPECT_NEAR(first["runs"][0]["overall"][1]["speedup"].get<double>(), 1.25, 1e-9);
  must({"python3", "-c",
        "import sqlite3; sqlite3.connect('.pgo/runs.db').execute('DROP TABLE samples')"});
  EXPECT_EQ(must_pgo({"history", "--json"}).json(), first);
}

TEST_F(PastRuns, AreAnalysedAgainByAnotherVersion) {
  save(matrix_run());
  store::save_conclusion(database, 1, "0.0.0", {{"verdict", "hold"}});
  EXPECT_EQ(must_pgo({"history", "--json"}).json()["runs"][0]["verdict"], "ship");
}

TEST_F(PastRuns, InAPageAreTheEarlierOnesOfItsProject) {
  auto other = matrix_run();
  other.project = "other";
  for (const auto& each : {matrix_run(), other, matrix_run(), matrix_run()}) save(each);
  const std::string page = must_pgo({"report", "3", "--format", "html"}).out;
  for (const int id : {1, 2, 3, 4})
    EXPECT_EQ(count_in(page, fmt::format("Run {}, 2030-01-02", id)), id % 2) << id;
}

TEST_F(PastRuns, AreListedAsAChartAndAsCsv) {
  for (const char* format : {"svg", "html", "csv"})
    EXPECT_EQ(pgo({"history", "--format", format}).status, 0);
  save(matrix_run());
  save(crossval_run());
  for (const char* format : {"svg", "html"})
    EXPECT_THAT(must_pgo({"history", "--format", format}).out,
                HasSubstr("0123456789ab: pgo (ship)"));
  EXPECT_THAT(must_pgo({"history", "--format", "csv"}).out,
              HasSubstr("high\n1,2030-01-02T03:04:05Z,0123456789ab,release,pgo,ship,"));
}

TEST_F(PastRuns, InWhichNothingBeatReleaseAreChartedToo) {
  auto no_gain = matrix_run(1, 1);
  set_speedup(no_gain, 0, 0.8);
  no_gain.chosen = "release";
  save(no_gain);
  EXPECT_THAT(must_pgo({"history", "--format", "svg"}).out, HasSubstr("release (hold)"));
  save(matrix_run());
  EXPECT_THAT(report("html"), HasSubstr("release (hold)"));
  EXPECT_THAT(must_pgo({"history"}).out, HasSubstr("1.000×"));
}

TEST_F(PastRuns, ACrossValidationDoesNotTakeTheLastRunsPlace) {
  save(matrix_run());
  save(crossval_run());
  EXPECT_EQ(report_json()["run"], 1);
  EXPECT_EQ(must_pgo({"report", "2", "--json"}).json()["add_to_training"],
            Json::array({"model=m2"}));
  EXPECT_EQ(pgo({"report", "2", "--format", "hyperfine"}).status, 2);
  const Json history = must_pgo({"history", "--json"}).json();
  EXPECT_EQ(history["runs"].size(), 1);
  EXPECT_EQ(history["crossvals"][0]["run"], 2);
}

}  // namespace
}  // namespace pgokit::test
