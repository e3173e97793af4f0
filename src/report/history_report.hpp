#pragma once

#include "model/run.hpp"
#include "report/charts.hpp"
#include "report/output.hpp"

namespace pgokit::report {

struct PastRun {
  Run run;          // without its measurements
  Json conclusion;  // its conclusion_json; null for a cross-validation
};

// One line for each run.
Output describe_history(const std::vector<PastRun>& runs);

// The speed-up of each run's chosen variant.
Intervals history_chart(const std::vector<PastRun>& runs);

// The header, then a record for each run.
std::vector<Row> history_records(const std::vector<PastRun>& runs);

}  // namespace pgokit::report
