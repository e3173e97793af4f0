// Training as Slurm jobs.
#pragma once

#include "train/trainer.hpp"

namespace pgokit::farm {

// As train::run_training. `farm` is a folder that the nodes share.
train::Training run_training(const Project& project, const toolchain::Toolchain& toolchain,
                             const std::vector<Configuration>& configurations,
                             const train::TrainingRequest& request, const fs::path& farm,
                             Progress& progress);

// On a node: from a task's input to its result.
std::string train_batch(const std::string& input, const fs::path& attempt, Progress& progress);

}  // namespace pgokit::farm
