#pragma once

#include "verdict/analysis.hpp"

namespace pgokit::verdict {

// One for each set of configurations that differ only in a workload's `sweep` axis.
std::vector<Sweep> sweeps_of(const Analysis& analysis);

}  // namespace pgokit::verdict
