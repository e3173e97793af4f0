#pragma once

#include "model/build_facts.hpp"
#include "report/output.hpp"

namespace pgokit::report {

Output describe(const BinaryTraits& traits);

}  // namespace pgokit::report
