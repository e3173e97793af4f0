#pragma once

#include "report/output.hpp"
#include "verdict/crossval.hpp"

namespace pgokit::report {

Output describe(const verdict::Crossval& crossval);

}  // namespace pgokit::report
