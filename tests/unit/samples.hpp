// Synthetic runs, for testing what is derived from samples.
#pragma once

#include <string>
#include <vector>

#include "model/run.hpp"

namespace pgokit::test {

using Times = std::vector<double>;

// A CPU-bound run in each round.
inline Series series_of(const std::string& variant, const Times& times, Mode mode = Mode::solo) {
  Series series{variant, {}};
  for (const double time : times) {
    series.samples.push_back({.round = static_cast<int>(series.samples.size()),
                              .mode = mode,
                              .wall = Seconds(time),
                              .cpu = Seconds(time)});
  }
  return series;
}

// Alternately `time` times and over 1 + `noise`, so that the geometric mean is `time`.
inline Times around(double time, double noise = 0, size_t count = 20) {
  Times times;
  for (size_t index = 0; index < count; ++index) {
    times.push_back(index % 2 == 0 ? time * (1 + noise) : time / (1 + noise));
  }
  return times;
}

}  // namespace pgokit::test
