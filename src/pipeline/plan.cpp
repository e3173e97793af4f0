#include "pipeline/plan.hpp"

#include <map>

#include "config/matrix.hpp"
#include "pipeline/benchmarking.hpp"
#include "pipeline/building.hpp"
#include "pipeline/recipes.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "train/identity.hpp"

namespace pgokit::pipeline {
namespace {

std::vector<PlannedConfiguration> plan_configurations(const Session& session) {
  std::vector<Configuration> all = config::configurations_of(session.project, Phase::train);
  const size_t trained_count = all.size();
  append(all, config::configurations_of(session.project, Phase::eval));
  std::set<std::string> selected;
  for (const Configuration& each : config::select(all, session.options.only))
    selected.insert(each.name);

  train::WorkIdentifier identifier(session.project);
  std::vector<Contribution> contributions;
  for (size_t index = 0; index < trained_count; ++index) {
    if (selected.contains(all[index].name))
      contributions.push_back({.identity = identifier.identify(all[index])});
  }
  train::TrainedWork trained(session.project, contributions);

  std::vector<PlannedConfiguration> planned;
  std::map<std::string, size_t> positions;
  for (size_t index = 0; index < all.size(); ++index) {
    if (!selected.contains(all[index].name)) continue;
    const auto [position, is_new] = positions.try_emplace(all[index].name, planned.size());
    if (is_new) planned.push_back({.name = all[index].name});
    PlannedConfiguration& entry = planned[position->second];
    (index < trained_count ? entry.trained : entry.timed) = true;
    entry.held_out = entry.timed && trained.is_held_out(all[index]);
  }
  return planned;
}

std::string build_reason(const Session& session, const std::string& name) {
  try {
    const Recipe recipe = recipe_of(session, name);
    const builder::VariantBuild build = plan_build(session, name, recipe);
    if (const auto why = build.why_afresh()) return "from scratch, because " + *why;
    const auto changed = map_to_vector(build.changed_sources(), [&](const fs::path& file) {
      return is_inside(file, session.project.root)
                 ? file.lexically_relative(session.project.root).string()
                 : file.string();
    });
    return (changed.empty() ? "only what changed"
                            : "only what depends on " + some_of(changed) + ", which changed") +
           (recipe.profile ? ", or all if training gives a new profile" : "");
  } catch (const Error& error) {
    return error.code() == "no-profile" ? "from scratch, with the new profile" : error.what();
  }
}

}  // namespace

Plan plan(const Session& session) {
  Plan plan{plan_configurations(session), {}};
  const auto count = [&](bool PlannedConfiguration::* part) {
    return count_of(std::ranges::count(plan.configurations, true, part), "configuration");
  };
  std::vector<std::string> names = variants_to_time(session, true);
  const size_t timed = names.size();
  if (has(names, pgo_variant)) {
    plan.steps = {{"build instrumented", build_reason(session, instrumented_variant)},
                  {"train", count(&PlannedConfiguration::trained) +
                                ", every time, since a workload can read any file"}};
    std::erase(names, instrumented_variant);
    if (searches(session))
      plan.steps.push_back({"search", "build and race other recipes; --variants skips this"});
  }
  for (const std::string& name : names) {
    const auto* own = find_by(session.project.variants, &VariantSettings::name, name);
    if (own == nullptr || own->prebuilt.empty())
      plan.steps.push_back({"build " + name, build_reason(session, name)});
  }
  plan.steps.push_back(
      {"time", count_of(timed, "variant") + " on " + count(&PlannedConfiguration::timed)});
  return plan;
}

}  // namespace pgokit::pipeline
