// What `pgo diff` and `pgo bisect` find.
#pragma once

#include "model/run.hpp"

namespace pgokit {

// CPU time in one run of every configuration.
struct FunctionChange {
  std::string name;
  std::string binary;
  Seconds before{};
  Seconds after{};
  bool is_sure = false;  // its paired interval leaves out "no change"
};

struct Difference {
  std::vector<VariantRecord> variants;    // the two
  std::vector<FunctionChange> functions;  // all of them, the largest change first
  int rounds = 0;
  Findings findings;
};

}  // namespace pgokit
