// An output of any size, as a bounded number of facts that can each be compared by itself.
//
// A timestamp or a process id spoils only the facts that it is part of. So the facts see the same
// text in several ways, and a wrong result shows as long as one of them is steady:
//
//   the whole, and the whole with its lines in any order;
//   each line and each word, by its position;
//   each column: the numbers at one place in all lines of one shape, which is a line without its
//   numbers. Columns stay steady when lines come and go, or change their order.
//
// Binary data has its size, and each eight bytes by their position.
#pragma once

#include <cstdint>
#include <vector>

#include "bench/masks.hpp"
#include "runner/written_files.hpp"

namespace pgokit::bench {

struct Fact {
  uint64_t key = 0;  // what it is about
  uint64_t value = 0;
  bool is_own_time = false;  // see own_times.hpp
  bool is_content = false;   // says what the result is, and not only how large
  bool is_shape = false;     // counts the lines of one shape
  bool may_shift = false;    // a word by its position, which changes with the words before it

  bool agrees_with(const Fact& other) const {
    return value == other.value || (is_own_time && other.is_own_time);
  }
};

using Facts = std::vector<Fact>;  // in the order of their keys

Facts facts_of(const runner::Output& output, const std::vector<Mask>& masks, Seconds run_time);

// Null if there is none.
const Fact* find_fact(const Facts& facts, uint64_t key);

}  // namespace pgokit::bench
