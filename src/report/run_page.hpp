#pragma once

#include "report/charts.hpp"
#include "verdict/analysis.hpp"

namespace pgokit::report {

// Everything about a run. `context` has the panels that other runs give.
Page run_page(const verdict::Analysis& analysis, const Page& context);

}  // namespace pgokit::report
