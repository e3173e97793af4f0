#pragma once

#include <string>
#include <vector>

namespace pgokit {

// All that the kernel says of the first processor, less what varies while it runs.
std::string processor_features();
std::string processor_model(std::string_view features);
// The cores that this process may run on.
std::vector<int> usable_cores();

}  // namespace pgokit
