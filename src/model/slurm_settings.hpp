// The [slurm] table. What is empty or zero is left to the cluster, or to pgo.
#pragma once

#include <string>
#include <vector>

#include "support/seconds.hpp"

namespace pgokit {

struct SlurmSettings {
  std::vector<std::string> options;  // of sbatch, with the partition, account and limits
  int batch = 0;                     // configurations in a task
  int max_running = 0;
  int max_queued = 1000;
  Seconds patience{600};  // with a controller that has stopped answering
};

}  // namespace pgokit
