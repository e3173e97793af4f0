#pragma once

#include "report/charts.hpp"
#include "report/output.hpp"
#include "verdict/crossval.hpp"

namespace pgokit::report {

Output describe(const verdict::Crossval& crossval);

// Of a stored cross-validation.
Page crossval_page(const Run& run);

}  // namespace pgokit::report
