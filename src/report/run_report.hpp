#pragma once

#include "report/output.hpp"
#include "verdict/analysis.hpp"

namespace pgokit::report {

// For a terminal, and as JSON.
Output describe(const verdict::Analysis& analysis);

}  // namespace pgokit::report
