// Timings that a program, a harness or another tool took.
#pragma once

#include <string>
#include <vector>

#include "model/run.hpp"

namespace pgokit::bench {

struct Timings {
  std::string name;
  std::vector<Seconds> times;  // of one iteration each
  std::vector<Metric> metrics;
  bool has_failed_runs = false;
  bool first_is_cold = false;  // nothing ran before the first iteration
  std::string listed_as;       // criterion cuts long names short
};

// The lines that a program wrote to $PGOKIT_REPORT; see docs/benchmarking.md.
Timings read_self_report(const fs::path& file);

// A case's ReportAggregatesOnly() overrides the command line, and leaves only its median to go by.
enum class Aggregates { ignore, stand_in };

// Each gives one entry for each case or command, in order.
std::vector<Timings> read_google_benchmark(const fs::path& file,
                                           Aggregates aggregates = Aggregates::ignore);
std::vector<Timings> read_hyperfine(const fs::path& file);
std::vector<Timings> read_criterion(const fs::path& folder, const std::string& baseline);

// The names of the baselines that criterion saved below `folder`, oldest first.
std::vector<std::string> criterion_baselines(const fs::path& folder);

}  // namespace pgokit::bench
