// One cell at a time, as in Cohen's AETG: start from a pair that no cell has yet, and give each
// other axis the value that adds the most new pairs. The work follows the pairs, not the matrix.
#include "config/pairwise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <random>
#include <utility>

#include "support/error.hpp"

namespace pgokit::config {
namespace {

UsageError too_large(size_t most, const char* things) {
  return {
      ErrorCode::bad_config,
      fmt::format("a pairwise cover of the matrix has more than the limit of {} {}", most, things),
      "Give its largest axes fewer values."};
}

class CoverBuilder {
 public:
  CoverBuilder(const std::vector<size_t>& sizes, Exclusions& exclusions, size_t variation)
      : sizes_(sizes), exclusions_(exclusions), ties_(variation + 1), order_(sizes.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, std::greater(),
                      [&](size_t axis) { return std::pair(sizes[axis], axis); });
    size_t pairs = 0;
    for (const size_t size : sizes) {
      pairs += size * values_;
      first_value_.push_back(values_);
      values_ += size;
    }
    if (pairs > limit::pairs_in_a_cover)
      throw too_large(limit::pairs_in_a_cover, "pairs of values");
    for (const size_t size : sizes) is_new_.resize(is_new_.size() + size, Row(values_ - size, 1));
  }

  std::vector<Cell> build() {
    for (auto first = order_.begin(); first != order_.end(); ++first) {
      for (auto second = first + 1; second != order_.end(); ++second) cover_axes(*first, *second);
    }
    std::ranges::sort(cells_);
    return std::move(cells_);
  }

 private:
  using Row = std::vector<char>;

  // For each value of `other`, whether no cell has it yet together with `axis` at `value`.
  char* new_pairs(size_t axis, size_t value, size_t other) {
    return &is_new_[first_value_[axis] + value]
                   [first_value_[other] - (other > axis ? sizes_[axis] : 0)];
  }

  void cover_axes(size_t first, size_t second) {
    Cell cell(sizes_.size(), unset);
    for (cell[first] = 0; cell[first] < sizes_[first]; ++cell[first]) {
      for (cell[second] = 0; cell[second] < sizes_[second]; ++cell[second]) {
        if (new_pairs(first, cell[first], second)[cell[second]] == 0) continue;
        if (auto witness = exclusions_.complete(cell)) add_cell(cell, *witness);
      }
    }
  }

  // `witness` shows that `cell` can still be completed, and mostly saves searching anew.
  void add_cell(Cell cell, Cell& witness) {
    if (cells_.size() == limit::configurations) throw too_large(limit::configurations, "cells");
    for (const size_t axis : order_) {
      if (cell[axis] == unset) choose_value(axis, cell, witness);
    }
    for (const size_t axis : order_) {
      for (const size_t other : order_) {
        if (other != axis) new_pairs(axis, cell[axis], other)[cell[other]] = 0;
      }
    }
    cells_.push_back(std::move(cell));
  }

  void choose_value(size_t axis, Cell& cell, Cell& witness) {
    std::vector<int> gains(sizes_[axis]);
    for (const size_t other : order_) {
      if (cell[other] == unset) continue;
      std::transform(gains.begin(), gains.end(), new_pairs(other, cell[other], axis), gains.begin(),
                     std::plus());
    }
    const auto start = gains.begin() + ties_() % gains.size();
    for (;;) {
      const int most = std::ranges::max(gains);
      auto best = std::find(start, gains.end(), most);
      if (best == gains.end()) best = std::ranges::find(gains, most);
      cell[axis] = best - gains.begin();
      const size_t known_good = std::exchange(witness[axis], cell[axis]);
      if (exclusions_.allows(witness)) return;
      if (auto found = exclusions_.complete(cell)) {
        witness = std::move(*found);
        return;
      }
      witness[axis] = known_good;
      *best = -1;
    }
  }

  const std::vector<size_t>& sizes_;
  Exclusions& exclusions_;
  std::mt19937 ties_;          // the standard fixes its output, so every machine has one cover
  std::vector<size_t> order_;  // the axes, the largest first
  size_t values_ = 0;
  std::vector<size_t> first_value_;  // of each axis, where all values are numbered in one row
  std::vector<Row> is_new_;          // for each value, with those of the other axes
  std::vector<Cell> cells_;
};

}  // namespace

std::vector<Cell> pairwise_cover(const std::vector<size_t>& sizes, Exclusions& exclusions,
                                 size_t variation) {
  return CoverBuilder(sizes, exclusions, variation).build();
}

}  // namespace pgokit::config
