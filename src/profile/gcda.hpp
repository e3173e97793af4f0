// GCC's counter files, from GCC 12 on. gcov-tool crashes on weighted indirect calls and leaves the
// summary unscaled, so they are merged here.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace pgokit::profile {

struct GcdaFunction {
  uint32_t id = 0;
  uint32_t line_checksum = 0;
  uint32_t flow_checksum = 0;
  std::map<uint32_t, std::vector<int64_t>> counters;  // by kind; kind 0 counts arcs
};

// The counts of one object file.
class Gcda {
 public:
  Gcda() = default;
  explicit Gcda(const fs::path& file);

  // Adds `multiplier` runs like `other`, which must be of the same build.
  void add(const Gcda& other, uint64_t multiplier);

  void remove(uint32_t function) { functions_.erase(function); }

  // GCC calls a count hot by its ratio to this: the sum, over runs, of the largest count.
  void set_summary(uint64_t sum_of_maxima);

  const std::map<uint32_t, GcdaFunction>& functions() const { return functions_; }
  std::string bytes() const;

 private:
  fs::path file_;
  std::vector<uint32_t> header_;
  uint32_t sum_of_maxima_ = 0;
  std::map<uint32_t, GcdaFunction> functions_;
};

// A stub that adjusts `this` and jumps to a virtual function.
inline bool is_thunk(const std::string& symbol) {
  return symbol.starts_with("_ZTh") || symbol.starts_with("_ZTv");
}

// What -ftest-coverage writes beside an object.
struct Notes {
  std::map<uint32_t, std::string> functions;  // their symbols, by id
  std::set<fs::path> folders;                 // of the compile, and of its sources
};

Notes read_notes(const fs::path& gcno);

}  // namespace pgokit::profile
