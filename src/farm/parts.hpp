// Putting together what was found in several places.
#pragma once

#include "train/trainer.hpp"

namespace pgokit::farm {

// What travels of one configuration's profile.
struct Counts {
  fs::path file;
  uint64_t count = 0;
  std::vector<FunctionShare> hot_functions;
  std::vector<std::string> files_read;
};

Counts counts_of(const train::ConfigurationProfile& profile);

// As if they had been trained here. There are counts for each configuration.
std::vector<train::ConfigurationProfile> profiles_of(
    const std::vector<Configuration>& configurations, const std::vector<Counts>& counts, int jobs);

// One for each code, however many parts raised it.
Findings summarise(const Findings& findings);

}  // namespace pgokit::farm
