#pragma once

#include "model/run.hpp"
#include "runner/runner.hpp"

namespace pgokit::bench {

struct Reading {
  Sample sample;
  bool only_cold = false;        // the run timed a single, cold iteration
  bool has_clock_times = false;  // which sharing a core would distort
};

// What we measured of a run, with what the program or its harness reported.
Reading read_sample(const Configuration& configuration, const runner::Execution& execution);

}  // namespace pgokit::bench
