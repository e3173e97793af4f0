// Spends a time budget on the configurations whose answer is still open.
#pragma once

#include "bench/trial.hpp"
#include "support/progress.hpp"

namespace pgokit::bench {

struct Schedule {
  std::optional<Seconds> budget;  // without one, it follows from how long a round takes
  uint64_t seed = 0;
  Rules rules;  // `family` and `shared_core` are filled in here
};

struct Measured {
  std::vector<Measurement> measurements;  // one for each contest
  Findings findings;
};

Measured measure(const Project& project, const std::vector<Contest>& contests, Schedule schedule,
                 Progress& progress);

// Gives each entrant a slot below `folder`, and a program path as long as every other's.
void seat(std::vector<Entrant>& entrants, const fs::path& folder);

}  // namespace pgokit::bench
