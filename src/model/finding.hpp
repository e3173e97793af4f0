#pragma once

#include <string>
#include <vector>
#include "support/finding_code.hpp"

namespace pgokit {

// Something the user should know about a result that is valid all the same.
struct Finding {
  FindingCode code = FindingCode::unknown;
  std::string message;
};

using Findings = std::vector<Finding>;

}  // namespace pgokit
