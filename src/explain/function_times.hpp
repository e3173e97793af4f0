// From perf's samples to the functions that gained or lost time.
#pragma once

#include <array>
#include <map>

#include "model/explanation.hpp"

namespace pgokit::explain {

// Not a round number, which could keep step with a timer in the program.
inline constexpr int samples_per_second = 3989;

class FunctionTimes {
 public:
  enum Side { before, after };

  // Adds what `perf report` printed with the fields period, dso and mangled sym, between tabs.
  void add(Side side, size_t round, std::string_view report);

  std::vector<FunctionChange> changes() const;

 private:
  struct Times {
    std::string binary;
    std::array<std::vector<double>, 2> seconds;  // for each side, in each round
  };

  std::map<std::string, Times> functions_;
  size_t rounds_ = 0;
};

// Stands for the code of a binary that has no symbols for it.
inline constexpr std::string_view unnamed_code = "unnamed code in ";

}  // namespace pgokit::explain
