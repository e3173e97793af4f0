// Means over parts of a run: the values of an axis, and CPU models.
#include "reports/stored_runs.hpp"

namespace pgokit::test {
namespace {

class Means : public StoredRuns {
 protected:
  static float speedup_of(const Json& mean) { return mean.at("speedup"); }

  const Machine node{"Beta 2", 64, "Linux", "performance", 0};
};

TEST_F(Means, ForEachValueOfEachAxis) {
  auto matrix = matrix_run();
  set_speedup(matrix, 0, 0.8);
  set_speedup(matrix, 2, 5);
  save(matrix);
  const Json axes = report_json()["axes"];
  ASSERT_EQ(axes.size(), 2);
  EXPECT_EQ(axes[0]["axis"], "model");
  EXPECT_THAT(map_to_vector(axes[0]["levels"], speedup_of), ElementsAre(1, 2.5));
  EXPECT_THAT(map_to_vector(axes[1]["levels"], speedup_of), ElementsAre(2, 1.25));
}

TEST_F(Means, ForEachCpuModelWhenTheyDiffer) {
  auto farmed = matrix_run();
  for (const size_t index : {1, 3}) {
    set_speedup(farmed, index, 2);
    farmed.measurements[index].machine = node;
  }
  for (Measurement& measurement : farmed.measurements) measurement.sweep = "size";
  save(farmed);
  const Json json = report_json();
  EXPECT_EQ(json["processors"][1]["cpu"], "Beta 2");
  EXPECT_EQ(speedup_of(json["processors"][0]["overall"][1]), 1.25);
  EXPECT_EQ(speedup_of(json["processors"][1]["overall"][1]), 2);
  EXPECT_EQ(json["findings"].back()["code"], "mixed-cpus");
  // Size and CPU model go together here, so nothing can be said of size.
  EXPECT_EQ(json["sweeps"].size(), 0);
  EXPECT_EQ(json["axes"].size(), 0);
  for (const char* format : {"terminal", "markdown", "html", "svg"})
    EXPECT_THAT(report(format), HasSubstr("each CPU model")) << format;
}

TEST_F(Means, OnOneKindOfNodeNeedNoWarningAndNameTheNode) {
  auto farmed = matrix_run();
  for (Measurement& measurement : farmed.measurements) measurement.machine = node;
  save(farmed);
  EXPECT_EQ(report_json()["findings"].size(), 0);
  EXPECT_THAT(report("terminal"), testing::AllOf(HasSubstr("Beta 2"), Not(HasSubstr("Alpha 1"))));
}

TEST_F(Means, ALossOnOneCpuModelHoldsThoughNoConfigurationShowsIt) {
  auto farmed = matrix_run(2, 20);
  for (size_t index = 0; index < 20; ++index) {
    farmed.measurements[index].series[2] = series_of("pgo", around(0.01015, 0.006, 8));
  }
  save(farmed);
  ASSERT_EQ(report_json()["verdict"], "ship");
  for (size_t index = 0; index < 20; ++index) farmed.measurements[index].machine = node;
  save(farmed);
  EXPECT_EQ(report_json()["reason"], "pgo is slower than release on Beta 2.");
  EXPECT_EQ(pgo({"report", "--gate"}).status, 1);
}

}  // namespace
}  // namespace pgokit::test
