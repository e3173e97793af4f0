// Made-up runs in a real database, for the installed pgo to report.
#pragma once

#include <fmt/core.h>

#include "sandbox/sandbox.hpp"
#include "store/run_database.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"
#include "unit/samples.hpp"

namespace pgokit::test {

using testing::ElementsAre;

inline const std::vector<std::string> published_formats = {
    "terminal", "markdown", "html", "svg", "csv", "json", "hyperfine", "github-action-benchmark"};

// Release takes 10 ms after one cold run, and the instrumented build 20 ms.
inline Measurement measurement_of(const Values& cell, double speedup) {
  const auto parts =
      map_to_vector(cell, [](const auto& each) { return each.first + "=" + each.second; });
  Measurement measurement{.configuration = "job/" + join(parts, ","),
                          .workload = "job",
                          .cell = cell,
                          .held_out = true,
                          .series = {series_of("release", around(0.01, 0, 8)),
                                     series_of("instrumented", around(0.02, 0, 8)),
                                     series_of("pgo", around(0.01 / speedup, 0.0001, 8))}};
  for (Series& series : measurement.series)
    series.samples.insert(series.samples.begin(), {-1, Mode::cold, Seconds(0.05)});
  return measurement;
}

// A matrix of models and sizes. pgo is 1.25 times as fast on each.
inline Run matrix_run(int models = 2, int sizes = 2) {
  Run run{.project = "tiny",
          .started = "2030-01-02T03:04:05Z",
          .command = "pgo run --budget 2m",
          .seed = 7,
          .machine = {"Alpha 1", 4, "Linux", "performance", 0.5},
          .commit = "0123456789ab",
          .profile = "pgo-1.profdata",
          .trained_configurations = 4,
          .variants = {{.name = "release"},
                       {.name = "instrumented", .contender = false},
                       {.name = "pgo", .steps = {"pgo"}}}};
  for (int model = 1; model <= models; ++model) {
    for (int size = 1; size <= sizes; ++size)
      run.measurements.push_back(measurement_of(
          {{"model", fmt::format("m{}", model)}, {"size", std::to_string(size)}}, 1.25));
  }
  return run;
}

inline void set_speedup(Run& run, size_t index, double speedup) {
  run.measurements[index] = measurement_of(run.measurements[index].cell, speedup);
}

inline void rename_variant(Run& run, size_t index, const std::string& name) {
  run.variants[index].name = name;
  for (Measurement& measurement : run.measurements) measurement.series[index].variant = name;
}

// Of two groups. The second is twice as slow unless it is trained on.
inline Run crossval_run() {
  Run run = matrix_run(2, 1);
  run.kind = RunKind::crossval;
  run.variants[1].contender = true;
  rename_variant(run, 1, "without-1");
  rename_variant(run, 2, "all");
  run.variants.push_back({.name = "without-2"});
  run.measurements[0].series[1] = series_of("without-1", around(0.008));
  run.measurements[1].series[1].variant = "without-2";
  run.groups = {{"model=m1", {run.measurements[0].configuration}, {1, 0.5}, 0.5},
                {"model=m2", {run.measurements[1].configuration}, {0.5, 1}, 0.5}};
  return run;
}

inline size_t count_in(const std::string& text, const std::string& part) {
  return (text.size() - replace_all(text, part, "").size()) / part.size();
}

class StoredRuns : public Sandbox {
 protected:
  void save(pgokit::Run stored) const {
    fs::create_directories(database.parent_path());
    store::save_run(database, stored);
  }

  std::string report(const std::string& format, const Environment& env = {}) const {
    return must({"pgo", "report", "--format", format}, env).out;
  }

  Json report_json() const { return Json::parse(report("json")); }

  fs::path database = root / ".pgo/runs.db";
};

}  // namespace pgokit::test
