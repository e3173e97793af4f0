#pragma once

#include "train/trainer.hpp"

namespace pgokit::train {

// Weighs the profiles and merges them into `output`. Gives what each contributed, but no identity.
std::vector<Contribution> merge_profiles(const std::vector<ConfigurationProfile>& profiles,
                                         const TrainSettings& settings,
                                         const toolchain::Toolchain& toolchain,
                                         const fs::path& output, int jobs,
                                         const fs::path& cache = {});

// The toolchain's merge, unless `cache` has its result.
void merge_once(const toolchain::Toolchain& toolchain,
                const std::vector<toolchain::ScaledProfile>& profiles, const fs::path& output,
                bool protect_untrained, int jobs, const fs::path& cache);

// Names a smaller set of configurations whose profiles stand for the rest, if there is one.
std::optional<Finding> suggest_smaller_set(const std::vector<ConfigurationProfile>& profiles);

}  // namespace pgokit::train
