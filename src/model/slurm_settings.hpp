#pragma once

#include <string>

namespace pgokit {

struct SlurmSettings {
  std::string partition;
};

}  // namespace pgokit
