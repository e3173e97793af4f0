// Slurm's command-line clients. Jobs are known by name, never by id: a name can be worked out again
// after a crash, and holds even when sbatch dies before it answers. None of this needs accounting.
#pragma once

#include <string>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/progress.hpp"
#include "support/shell.hpp"

namespace pgokit::farm::slurm {

// The controller did not answer. A request may have reached it all the same.
struct Unreachable : Failure {
  using Failure::Failure;
};

struct TaskState {
  std::string array;  // its id
  std::string state;
  std::string reason;

  bool has_ended() const;
};

// The most tasks that one array may have.
size_t largest_array();

// Gives the array's id. `arguments` end with the script and its own.
std::string submit(const std::string& name, const Command& arguments, const fs::path& directory);

// Those that have ended are listed for MinJobAge, by default five minutes.
std::vector<TaskState> tasks_named(const std::string& name);

// Works after an interrupt too. If it fails, it tells the user what to run.
void cancel(const std::string& name, Progress& progress);

// Whether the partition puts other jobs on a node despite --exclusive.
bool forces_sharing(const std::string& partition);

}  // namespace pgokit::farm::slurm
