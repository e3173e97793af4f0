// Sees tasks through Slurm, in one array at a time, until each has a result.
#pragma once

#include <functional>
#include <map>

#include "farm/job_folder.hpp"
#include "model/slurm_settings.hpp"
#include "support/progress.hpp"

namespace pgokit::farm {

// Of configurations, unless the user says otherwise. It bounds what is lost with a node.
inline constexpr size_t largest_batch = 100;

using Indices = std::vector<size_t>;

struct TaskFailed : std::exception {
  explicit TaskFailed(TaskError reported) : error(std::move(reported)) {}
  TaskError error;
};

// Whether a result makes the other tasks pointless.
using EndsJob = std::function<bool(const std::string& result)>;

// Gives the results by task number. The tasks are all of one kind of work, and all alone or not.
// Whatever an earlier command left in `folder` or in the queue is taken up. Any error cancels the
// job, unless it is that the controller cannot be reached.
std::map<size_t, std::string> run_job(const SlurmSettings& settings, const JobFolder& folder,
                                      const std::vector<Task>& tasks, const EndsJob& ends_job,
                                      Progress& progress);

}  // namespace pgokit::farm
