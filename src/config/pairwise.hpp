#pragma once

#include <cstddef>
#include <vector>

namespace pgokit::config {

// For each axis, the index of a value.
using Cell = std::vector<size_t>;

// A small subset, in the same order, that still has every pair of values that `cells` has.
std::vector<Cell> pairwise_cover(const std::vector<Cell>& cells);

}  // namespace pgokit::config
