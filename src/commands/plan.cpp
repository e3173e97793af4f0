#include "commands/plan.hpp"

#include <map>

#include "commands/lineup.hpp"
#include "commands/run.hpp"
#include "config/matrix.hpp"
#include "recipe/names.hpp"
#include "runner/libraries.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "train/identity.hpp"

namespace pgokit::commands {
namespace {

std::vector<PlannedConfiguration> plan_configurations(const engine::Context& context) {
  std::vector<Configuration> all = config::configurations_of(context.project, Phase::train);
  const size_t trained_count = all.size();
  append(all, config::configurations_of(context.project, Phase::eval));
  std::set<std::string> selected;
  for (const Configuration& each : config::select(all, context.options.only))
    selected.insert(each.name);

  train::WorkIdentifier identifier(context.project);
  train::FileStates files;
  std::vector<Contribution> contributions;
  for (size_t index = 0; index < trained_count; ++index) {
    if (!selected.contains(all[index].name)) continue;
    WorkIdentity identity = identifier.identify(all[index]);
    identity.read =
        train::files_read_by(context.project, all[index], {.unknown = "it has not run"}, files);
    contributions.push_back({.identity = std::move(identity)});
  }
  train::TrainedWork trained(context.project, contributions);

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

std::string build_reason(const engine::Engine& engine, const choice::Catalog& catalog,
                         const std::string& name) {
  try {
    const engine::Context& context = engine.context;
    const Variant variant = catalog.stored(name);
    const builder::VariantBuild build = engine.builds.plan(variant);
    if (const auto why = build.why_afresh()) return "from scratch, because " + *why;
    const auto changed = map_to_vector(build.changed_sources(), [&](const fs::path& file) {
      return is_inside(file, context.project.root)
                 ? file.lexically_relative(context.project.root).string()
                 : file.string();
    });
    return (changed.empty() ? "only what changed"
                            : "only what depends on " + some_of(changed) + ", which changed") +
           (variant.recipe.profile ? ", or all if training gives a new profile" : "");
  } catch (const Error& error) {
    return error.code() == ErrorCode::no_profile ? "from scratch, with the new profile"
                                                 : error.what();
  }
}

// One step for each reason.
std::vector<PlannedStep> training_steps(const engine::Engine& engine,
                                        const choice::Catalog& catalog, const std::string& all) {
  const engine::Context& context = engine.context;
  const builder::VariantBuild build = engine.builds.plan(catalog.stored(instrumented_variant));
  if (!fs::exists(context.workspace.cache())) return {{"train", all}};
  if (build.why_afresh() || !build.changed_sources().empty())
    return {{"train", all + ", if the instrumented build comes out different"}};

  const fs::path& folder = build.area().link();
  const runner::Subject instrumented{instrumented_variant, folder, build.program(),
                                     runner::shared_libraries(folder)};
  const auto configurations = config::select(
      config::configurations_of(context.project, Phase::train), context.options.only);
  train::TrainingRequest request =
      engine.collector.request_for(instrumented, context.workspace.training());
  request.counting = catalog.manifest().profile.counting;
  const auto reasons =
      train::why_train_again(context.project, engine.toolchains.of(), configurations, request);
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

Plan plan(const Options& options, Progress& progress) {
  const engine::Engine engine(load_project(options), options.engine, progress,
                              engine::Engine::Access::read);
  const Project& project = engine.project();
  const choice::Catalog catalog(project, engine.toolchains);
  Plan plan{plan_configurations(engine.context), {}};
  const auto count = [&](bool PlannedConfiguration::* part) {
    return count_of(std::ranges::count(plan.configurations, true, part), "configuration");
  };
  const Lineup lineup = options.variants.empty() ? lineup_around(usual_subjects(catalog, true),
                                                                 project, engine.toolchains, true)
                                                 : lineup_of(options.variants, project);
  auto names = map_to_vector(lineup.entries, &Entry::name);
  const size_t timed = names.size();
  if (has(names, pgo_variant)) {
    plan.steps = {{"build instrumented", build_reason(engine, catalog, instrumented_variant)}};
    try {
      append(plan.steps, training_steps(engine, catalog, count(&PlannedConfiguration::trained)));
    } catch (const Error& error) {
      plan.steps.push_back({"train", error.what()});
    }
    std::erase(names, instrumented_variant);
    if (searches(project, options))
      plan.steps.push_back({"search", "build and race other recipes; --variants skips this"});
  }
  for (const std::string& name : names) {
    const auto* own = find_by(project.variants, &OwnVariant::name, name);
    if (own == nullptr || own->settings.prebuilt.empty())
      plan.steps.push_back({"build " + name, build_reason(engine, catalog, name)});
  }
  plan.steps.push_back(
      {"time", count_of(timed, "variant") + " on " + count(&PlannedConfiguration::timed)});
  return plan;
}

}  // namespace pgokit::commands
