#pragma once

#include "model/bisection.hpp"
#include "report/output.hpp"

namespace pgokit::report {

Output describe(const Bisection& bisection);

}  // namespace pgokit::report
