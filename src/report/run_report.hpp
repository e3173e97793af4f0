#pragma once

#include "report/output.hpp"
#include "verdict/analysis.hpp"

namespace pgokit::report {

Output describe(const verdict::Analysis& analysis);

// Without the findings.
Json run_json(const verdict::Analysis& analysis);

// One line for each run.
Output describe_history(const std::vector<Run>& runs);

}  // namespace pgokit::report
