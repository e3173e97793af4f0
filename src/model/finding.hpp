#pragma once

#include <string>
#include <vector>

namespace pgokit {

// Something the user should know about a result that is valid all the same. `code` is stable.
struct Finding {
  std::string code;
  std::string message;
};

using Findings = std::vector<Finding>;

}  // namespace pgokit
