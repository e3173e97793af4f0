#include "pipeline/plan.hpp"

#include <map>

#include "config/matrix.hpp"
#include "pipeline/benchmarking.hpp"
#include "pipeline/building.hpp"
#include "pipeline/collecting.hpp"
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
    return error.code() == ErrorCode::no_profile ? "from scratch, with the new profile" : error.what();
  }
}

// One step for each reason.
std::vector<PlannedStep> training_steps(const Session& session, const std::string& all) {
  const Recipe recipe = recipe_of(session, instrumented_variant);
  const builder::VariantBuild build = plan_build(session, instrumented_variant, recipe);
  if (!fs::exists(session.workspace.cache())) return {{"train", all}};
  if (build.why_afresh() || !build.changed_sources().empty())
    return {{"train", all + ", if the instrumented build comes out different"}};

  const Variant instrumented = as_last_built(session, instrumented_variant);
  const auto configurations = config::select(
      config::configurations_of(session.project, Phase::train), session.options.only);
  train::TrainingRequest request = request_for(session, instrumented, session.workspace.training());
  request.counting = *recipe.instrument;
  const auto reasons =
      train::why_train_again(session.project, session.toolchain(), configurations, request);
  std::map<std::string, std::vector<std::string>> by_reason;
  for (size_t index = 0; index < reasons.size(); ++index) {
    if (!reasons[index].empty()) by_reason[reasons[index]].push_back(configurations[index].name);
  }
  if (by_reason.empty()) return {{"train", "nothing, since no input changed"}};
  return map_to_vector(by_reason, [](const auto& entry) {
    return PlannedStep{"train", some_of(entry.second) + ", because " + entry.first};
  });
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
    plan.steps = {{"build instrumented", build_reason(session, instrumented_variant)}};
    try {
      append(plan.steps, training_steps(session, count(&PlannedConfiguration::trained)));
    } catch (const Error& error) {
      plan.steps.push_back({"train", error.what()});
    }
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
