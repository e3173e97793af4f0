#include "commands/crossval.hpp"

#include <fmt/core.h>

#include <iterator>
#include <set>

#include "commands/judging.hpp"
#include "commands/new_run.hpp"
#include "config/matrix.hpp"
#include "engine/configurations.hpp"
#include "engine/engine.hpp"
#include "recipe/names.hpp"
#include "store/run_database.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "verdict/crossval.hpp"

namespace pgokit::commands {
namespace {

// A configuration without the axis is grouped with the rest of its workload.
std::string group_of(const Configuration& configuration, const std::string& by) {
  const Workload& workload = *configuration.workload;
  Values cell = configuration.cell;
  if (by.empty()) {
    std::erase_if(cell, [&](const auto& entry) {
      return find_by(configuration.inputs, &Values::value_type::first, entry.first) != nullptr;
    });
    return config::configuration_name(workload.name, cell);
  }
  const auto* entry = find_by(cell, &Values::value_type::first, by);
  return entry == nullptr ? workload.name : by + "=" + entry->second;
}

std::vector<Group> groups_of(const std::vector<Configuration>& trained, const std::string& by) {
  std::vector<std::string> axes = {"workload"};
  std::vector<Group> groups;
  std::set<std::string> names;
  for (const Configuration& configuration : trained) {
    for (const auto& [axis, value] : configuration.cell) {
      if (!has(axes, axis)) axes.push_back(axis);
    }
    const std::string name = group_of(configuration, by);
    if (names.insert(name).second) groups.push_back({.name = name});
  }
  if (!by.empty() && !has(axes, by))
    throw UsageError(ErrorCode::bad_usage, "no workload has the axis '" + by + "'",
                     suggest(by, axes));
  if (groups.size() < 2) {
    throw UsageError(ErrorCode::bad_usage, "cross-validation needs at least two groups to train on",
                     "Add a workload or a matrix, or choose another axis with --by.");
  }
  return groups;
}

// Plain PGO, with the counts of the groups that `is_wanted`.
template <typename Filter>
Variant trained_on(engine::Engine& engine, const std::string& name, const std::string& by,
                   const Filter& is_wanted) {
  ProfileSpec spec;
  for (const train::ConfigurationProfile& each : engine.profiles.plain().training.profiles) {
    if (is_wanted(group_of(each.configuration, by))) spec.only.push_back(each.configuration.name);
  }
  return engine.profiles.train({name, {.profile = spec}});
}

// In .pgo/build/, under a name that none of the user's variants can have.
engine::Build build(engine::Engine& engine, const Variant& variant) {
  engine::Build built = engine.builds.build({"crossval+" + variant.name, variant.recipe});
  built.record.name = variant.name;
  return built;
}

// Against the project's own compiler, a change of compiler would pass for the profile's effect.
Variant release_like_the_others(const engine::Toolchains& toolchains) {
  if (!toolchains.picked_another_compiler()) return {release_variant, {}};
  return {release_variant, {.cc = shell_line(toolchains.compilers().cc)}};
}

profile::Sketch sketch_of(const Variant& variant) {
  return profile::Sketch(toolchain::read_profile(variant.recipe.trained.profile));
}

size_t count_builds(engine::Engine& engine, const CrossvalRequest& request) {
  const engine::Context& context = engine.context;
  auto trained = config::configurations_of(context.project, Phase::train);
  const Variant instrumented{instrumented_variant, {.instrument = Counting::plain}};
  trained = trained.size() == 1
                ? engine::select(context, trained, engine.builds.build(instrumented)).configurations
                : config::select(trained, context.options.only);
  const size_t groups = groups_of(trained, request.by).size();
  const size_t modes = (request.train_on_one ? 1 : 0) + (request.leave_one_out ? 1 : 0);
  context.progress.note(
      fmt::format("Cross-validating {} groups takes {} builds: release, instrumented, "
                  "one trained on all, and {} for each group.",
                  groups, 3 + modes * groups, modes));
  return 3 + modes * groups;
}

Run cross_validate(engine::Engine& engine, const Options& options, const CrossvalRequest& request) {
  const engine::Context& context = engine.context;
  Run run = new_run(context.project, options, RunKind::crossval);
  std::vector<Group> groups = groups_of(map_to_vector(engine.profiles.plain().training.profiles,
                                                      &train::ConfigurationProfile::configuration),
                                        request.by);
  std::vector<engine::Build> builds = {
      engine.builds.build(release_like_the_others(engine.toolchains)),
      build(engine, trained_on(engine, verdict::trained_on_all, request.by,
                               [](const std::string&) { return true; }))};
  std::vector<profile::Sketch> sketches;
  for (size_t index = 0; index < groups.size(); ++index) {
    Group& group = groups[index];
    const Variant only = trained_on(engine, verdict::trained_only_on(index), request.by,
                                    [&](const auto& name) { return name == group.name; });
    const Variant without = trained_on(engine, verdict::trained_without(index), request.by,
                                       [&](const auto& name) { return name != group.name; });
    sketches.push_back(sketch_of(only));
    group.overlap_with_rest = sketches.back().overlap(sketch_of(without));
    if (request.train_on_one) builds.push_back(build(engine, only));
    if (request.leave_one_out) builds.push_back(build(engine, without));
  }
  for (size_t index = 0; index < groups.size(); ++index) {
    groups[index].overlaps =
        map_to_vector(sketches, [&](const auto& other) { return sketches[index].overlap(other); });
  }

  run.variants = map_to_vector(builds, &engine::Build::record);
  auto entrants = map_to_vector(
      builds, [](const engine::Build& each) { return bench::Entrant{each.subject()}; });
  std::vector<bench::Contest> contests;
  for (bench::Contest& contest : engine::all_against_all(
           engine::select(context, Phase::eval, builds.front()).configurations, entrants)) {
    Group* group = find_by(groups, &Group::name, group_of(contest.configuration, request.by));
    if (group == nullptr) continue;
    group->timed.push_back(contest.configuration.name);
    // Leaving out another group says nothing about this one.
    std::erase_if(contest.entrants, [&](const bench::Entrant* entrant) {
      const std::string& name = entrant->subject.name;
      return name.starts_with("without-") &&
             name != verdict::trained_without(group - groups.data());
    });
    contests.push_back(std::move(contest));
  }
  if (contests.empty()) {
    throw UsageError(ErrorCode::bad_config, "no configuration is both trained on and timed",
                     "Give a workload both `train` and `eval` inputs.");
  }
  engine.measurer.measure_into(run, entrants, contests, engine::schedule_of(context));
  run.groups = std::move(groups);
  store::save_run(context.workspace.database(), run);
  return run;
}

}  // namespace

CrossvalResult crossval(const Options& options, Progress& progress,
                        const CrossvalRequest& request) {
  engine::Engine engine(load_project(options), options.engine, progress);
  engine::require_workloads(engine.project(), Phase::train);
  engine::require_workloads(engine.project(), Phase::eval);
  CrossvalResult result{count_builds(engine, request)};
  try {
    if (!request.dry_run) result.run = cross_validate(engine, options, request);
  } catch (const runner::SubjectFailure& failure) {
    if (failure.subject != release_variant) withdraw_choice_if_broken(engine);
    throw;
  }
  return result;
}

}  // namespace pgokit::commands
