// Spends a time budget on the configurations whose answer is still open.
#pragma once

#include "bench/rounds.hpp"
#include "support/progress.hpp"

namespace pgokit::bench {

// A budget that follows from how long the first round takes.
struct Pace {
  int rounds = 15;
  Seconds least{10};
  Seconds most{300};
};

struct Schedule {
  std::optional<Seconds> budget;
  Pace pace;  // where there is no budget
  uint64_t seed = 0;
  Rules rules;                        // `family` and `shared_core` are filled in here
  std::optional<size_t> comparisons;  // of the whole benchmark, where this is a part of one
};

struct Measured {
  std::vector<Measurement> measurements;  // one for each contest
  Findings findings;
};

size_t count_comparisons(const std::vector<Contest>& contests);

// A runner::SubjectFailure names another entrant than a contest's baseline only if the baseline has
// passed that contest's configuration.
Measured measure(const Project& project, const std::vector<Contest>& contests, Schedule schedule,
                 Progress& progress);

// Gives each entrant a folder below `folder`, and a program path as long as every other's.
void assign_folders(std::vector<Entrant>& entrants, const fs::path& folder);
// As it was before `assign_folders`, so that another machine can give it one.
Entrant without_folder(Entrant entrant);

}  // namespace pgokit::bench
