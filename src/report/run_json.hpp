// A run's report for programs. docs/report.schema.json describes it.
#pragma once

#include "support/json.hpp"
#include "verdict/analysis.hpp"

namespace pgokit::report {

// Without the findings and differences.
Json run_json(const verdict::Analysis& analysis);

// The two parts of that which do not grow with the number of configurations.
Json circumstances_json(const Run& run);
Json conclusion_json(const verdict::Analysis& analysis);

}  // namespace pgokit::report
