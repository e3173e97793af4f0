// Which configurations a command trains on or times.
#pragma once

#include "engine/build.hpp"
#include "engine/context.hpp"

namespace pgokit::engine {

// Throws if no workload takes part in `phase`.
void require_workloads(const Project& project, Phase phase);

// With those in `added`, which a pairwise cover would leave out.
std::vector<Configuration> to_train(const Project& project, const std::vector<std::string>& added);

// Those that a recipe trains on even if a pairwise cover leaves them out.
std::vector<std::string> added_configurations(const Recipe& recipe);

struct Selected {
  std::vector<Configuration> configurations;
  bool is_partial = false;  // --only left some out
};

// Expands the cases of benchmark harnesses, which `build` lists, and then applies --only.
Selected select(const Context& context, const std::vector<Configuration>& configurations,
                const Build& build);
Selected select(const Context& context, Phase phase, const Build& build);

}  // namespace pgokit::engine
