// From workloads to the configurations that a phase runs.
#pragma once

#include <vector>

#include "model/project.hpp"

namespace pgokit::config {

inline constexpr size_t most_cells = 100'000;
// Past this many cells, training takes a pairwise covering set unless told otherwise.
inline constexpr size_t most_cells_trained_in_full = 256;

bool takes_part(const Workload& workload, Phase phase);

// Before exclusions, and without expanding anything.
double cell_count(const Workload& workload, Phase phase);

std::vector<Configuration> configurations_of(const std::shared_ptr<const Workload>& workload,
                                             Phase phase);
std::vector<Configuration> configurations_of(const Project& project, Phase phase);

// Also those that a pairwise cover leaves out.
std::vector<Configuration> every_training_configuration(Workload workload);

std::string configuration_name(const std::string& workload, const Values& cell);

// Those whose name or workload matches one of `globs`; all, if there is no glob.
std::vector<Configuration> select(std::vector<Configuration> configurations,
                                  const std::vector<std::string>& globs);

}  // namespace pgokit::config
