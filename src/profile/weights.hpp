#pragma once

#include <cstdint>
#include <vector>

namespace pgokit::profile {

struct Weighed {
  uint64_t count = 0;  // the sum of a configuration's counters; positive
  double weight = 1;
};

// What to scale each profile by. With `normalize`, its share of the merge follows its weight alone;
// without, its weight times its length. Merge tools take whole numbers, so these are the smallest
// that are right to within 2%.
std::vector<uint64_t> multipliers(const std::vector<Weighed>& profiles, bool normalize);

}  // namespace pgokit::profile
