#include "engine/configurations.hpp"

#include <fmt/format.h>

#include "config/matrix.hpp"
#include "recipe/names.hpp"
#include "runner/harness.hpp"

namespace pgokit::engine {

void require_workloads(const Project& project, Phase phase) {
  const auto takes_part = [&](const auto& workload) {
    return config::takes_part(*workload, phase);
  };
  if (std::ranges::any_of(project.workloads, takes_part)) return;
  throw UsageError(
      ErrorCode::bad_config,
      fmt::format("{}: no workload is {}", project.workloads.front()->origin,
                  phase == Phase::train ? "trained on" : "timed"),
      fmt::format("Give one {} inputs.", phase == Phase::train ? "`train`" : "`eval`"));
}

std::vector<Configuration> to_train(const Project& project, const std::vector<std::string>& added) {
  std::vector<Configuration> configurations = config::configurations_of(project, Phase::train);
  if (added.empty()) return configurations;
  for (const auto& workload : project.workloads) {
    for (const Configuration& each : config::every_training_configuration(*workload)) {
      if (has_name_of(added, each.name) &&
          find_by(configurations, &Configuration::name, each.name) == nullptr)
        configurations.push_back(each);
    }
  }
  return configurations;
}

std::vector<std::string> added_configurations(const Recipe& recipe) {
  if (!recipe.profile) return {};
  std::vector<std::string> names = recipe.profile->withheld;
  for (const auto& [name, factor] : recipe.profile->weights) names.push_back(name);
  return names;
}

Selected select(const Context& context, const std::vector<Configuration>& configurations,
                const Build& build) {
  runner::Subject subject = build.subject();
  subject.folder = context.workspace.bench() / "listing";
  auto all = runner::expand_harness_cases(context.project, configurations, subject);
  const size_t count = all.size();
  Selected selected{config::select(std::move(all), context.options.only)};
  selected.is_partial = selected.configurations.size() < count;
  return selected;
}

Selected select(const Context& context, Phase phase, const Build& build) {
  return select(context, config::configurations_of(context.project, phase), build);
}

}  // namespace pgokit::engine
