// A profile's counters, whichever compiler wrote them. A function's weight is the sum of its
// counters.
#pragma once

#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "support/digest.hpp"

namespace pgokit::profile {

// The same for a function in any profile, until its control flow changes.
inline uint64_t function_key(std::string_view name, uint64_t shape) { return hash_of(name, shape); }

struct Function {
  std::string name;
  uint64_t shape = 0;  // the compiler's hash of its control flow
  std::vector<uint64_t> counts;

  uint64_t key() const { return function_key(name, shape); }
  uint64_t weight() const { return std::accumulate(counts.begin(), counts.end(), uint64_t{0}); }
};

struct Profile {
  std::vector<Function> functions;  // those that ran

  uint64_t weight() const {
    uint64_t sum = 0;
    for (const Function& function : functions) sum += function.weight();
    return sum;
  }
};

}  // namespace pgokit::profile
