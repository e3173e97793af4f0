#pragma once

#include "farm/job_folder.hpp"
#include "support/progress.hpp"

namespace pgokit::farm {

// On a node: one attempt at one task.
void run_task(const JobFolder& folder, size_t number, Progress& progress);

}  // namespace pgokit::farm
