// What can be learned of a build from its compiler calls and its binaries.
#pragma once

#include <string>
#include <vector>

namespace pgokit {

struct BinaryTraits {
  bool instrumented = false;
  bool bolted = false;
  std::string stamp;  // the name of the profile, in a binary that pgokit optimised
};

struct BuildFacts {
  std::string compiler;
};

}  // namespace pgokit
