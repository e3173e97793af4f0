// Benchmarks as Slurm jobs. A task holds a whole node, and times every variant of its
// configurations there, so no ratio is ever taken between two machines.
#pragma once

#include "bench/scheduler.hpp"

namespace pgokit::farm {

// As bench::measure, with entrants that have their folders. `farm` is a folder that the nodes
// share.
bench::Measured measure(const Project& project, const std::vector<bench::Contest>& contests,
                        const bench::Schedule& schedule, const fs::path& farm, Progress& progress);

// On a node: from a task's input to its result.
std::string time_batch(const std::string& input, const fs::path& attempt, Progress& progress);

}  // namespace pgokit::farm
