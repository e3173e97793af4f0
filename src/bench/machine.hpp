#pragma once

#include "model/run.hpp"

namespace pgokit::bench {

Machine describe_machine();

// The cores that this process may run on.
std::vector<int> usable_cores();

}  // namespace pgokit::bench
