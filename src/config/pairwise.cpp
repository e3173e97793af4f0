// Greedy set cover: take the cell with the most pairs not yet covered. A cell's gain only falls, so
// a stale gain is an upper bound and only the queue's top needs recounting.
#include "config/pairwise.hpp"

#include <algorithm>
#include <cstdint>
#include <queue>
#include <unordered_set>

#include "support/collections.hpp"

namespace pgokit::config {
namespace {

// A value is also paired with itself, which covers a matrix of one axis.
template <typename Visit>
void for_each_pair(const Cell& cell, const Visit& visit) {
  const auto id = [&](size_t axis) { return uint64_t{cell[axis]} * cell.size() + axis; };
  for (size_t first = 0; first < cell.size(); ++first) {
    for (size_t second = first; second < cell.size(); ++second) visit(id(first) << 32 | id(second));
  }
}

}  // namespace

std::vector<Cell> pairwise_cover(const std::vector<Cell>& cells) {
  if (cells.size() < 2) return cells;
  std::unordered_set<uint64_t> covered;
  std::priority_queue<std::pair<size_t, size_t>> by_gain;
  for (size_t index = 0; index < cells.size(); ++index) by_gain.emplace(SIZE_MAX, index);

  std::vector<size_t> chosen;
  while (!by_gain.empty()) {
    const auto [bound, index] = by_gain.top();
    by_gain.pop();
    size_t gain = 0;
    for_each_pair(cells[index], [&](uint64_t pair) { gain += covered.contains(pair) ? 0 : 1; });
    if (gain == bound) {
      for_each_pair(cells[index], [&](uint64_t pair) { covered.insert(pair); });
      chosen.push_back(index);
    } else if (gain > 0) {
      by_gain.emplace(gain, index);
    }
  }
  std::ranges::sort(chosen);
  return map_to_vector(chosen, [&](size_t index) { return cells[index]; });
}

}  // namespace pgokit::config
