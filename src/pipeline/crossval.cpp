#include "pipeline/crossval.hpp"

#include <fmt/core.h>

#include <iterator>
#include <set>

#include "config/matrix.hpp"
#include "pipeline/collecting.hpp"
#include "pipeline/timing.hpp"
#include "store/run_database.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "train/merge.hpp"
#include "verdict/crossval.hpp"

namespace pgokit::pipeline {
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
    throw UsageError(ErrorCode::bad_usage, "no workload has the axis '" + by + "'", suggest(by, axes));
  if (groups.size() < 2) {
    throw UsageError(ErrorCode::bad_usage, "cross-validation needs at least two groups to train on",
                     "Add a workload or a matrix, or choose another axis with --by.");
  }
  return groups;
}

class VariantFactory {
 public:
  VariantFactory(const Session& session, const std::string& by)
      : session_(session), by_(by), collected_(collect_profiles(session)) {
    make_empty_directory(session.workspace.crossval());
  }

  std::vector<Configuration> trained() const {
    return map_to_vector(collected_.training.profiles, &train::ConfigurationProfile::configuration);
  }

  // Merges the profiles of the groups that `is_wanted`.
  template <typename Filter>
  fs::path merge(const std::string& name, const Filter& is_wanted) const {
    std::vector<train::ConfigurationProfile> profiles;
    std::ranges::copy_if(
        collected_.training.profiles, std::back_inserter(profiles),
        [&](const auto& each) { return is_wanted(group_of(each.configuration, by_)); });
    fs::path file =
        session_.workspace.crossval() / (name + session_.toolchain().profile_extension());
    train::merge_profiles(profiles, session_.project.train, session_.toolchain(), file,
                          session_.options.jobs);
    return file;
  }

  Variant build(const fs::path& profile) const {
    const std::string name = profile.stem();
    Variant variant =
        build_recipe(session_, "crossval+" + name,
                     {.profile = ProfileUse{profile, collected_.counting,
                                            session_.project.train.protect_untrained}});
    if (variant.record.freshness->share < session_.project.train.min_freshness) {
      throw Failure(ErrorCode::stale_profile,
                    "a profile that was just trained does not match the build " + name,
                    "Leave the source alone while cross-validating.");
    }
    variant.record.name = name;
    return variant;
  }

 private:
  const Session& session_;
  const std::string& by_;
  Collected collected_;
};

profile::Sketch sketch_of(const fs::path& file) {
  return profile::Sketch(toolchain::read_profile(file));
}

}  // namespace

size_t count_crossval_builds(const Session& session, const CrossvalRequest& request) {
  require_workloads(session, Phase::train);
  require_workloads(session, Phase::eval);
  auto trained = config::configurations_of(session.project, Phase::train);
  trained = trained.size() == 1 ? configurations_for(session, Phase::train,
                                                     build_variant(session, instrumented_variant))
                                : config::select(trained, session.options.only);
  const size_t groups = groups_of(trained, request.by).size();
  const size_t modes = (request.train_on_one ? 1 : 0) + (request.leave_one_out ? 1 : 0);
  session.progress.note(
      fmt::format("Cross-validating {} groups takes {} builds: release, instrumented, "
                  "one trained on all, and {} for each group.",
                  groups, 3 + modes * groups, modes));
  return 3 + modes * groups;
}

Run crossval(const Session& session, const CrossvalRequest& request) {
  const VariantFactory factory(session, request.by);
  std::vector<Group> groups = groups_of(factory.trained(), request.by);
  std::vector<Variant> variants = {
      build_variant(session, release_variant),
      factory.build(
          factory.merge(verdict::trained_on_all, [](const std::string&) { return true; }))};
  std::vector<profile::Sketch> sketches;
  for (size_t index = 0; index < groups.size(); ++index) {
    Group& group = groups[index];
    const fs::path only = factory.merge(verdict::trained_only_on(index),
                                        [&](const auto& name) { return name == group.name; });
    const fs::path without = factory.merge(verdict::trained_without(index),
                                           [&](const auto& name) { return name != group.name; });
    sketches.push_back(sketch_of(only));
    group.overlap_with_rest = sketches.back().overlap(sketch_of(without));
    if (request.train_on_one) variants.push_back(factory.build(only));
    if (request.leave_one_out) variants.push_back(factory.build(without));
  }
  for (size_t index = 0; index < groups.size(); ++index) {
    groups[index].overlaps =
        map_to_vector(sketches, [&](const auto& other) { return sketches[index].overlap(other); });
  }

  Run run = begin_run(session.project, session.options, RunKind::project);
  run.variants = map_to_vector(variants, &Variant::record);
  auto entrants = map_to_vector(
      variants, [](const Variant& variant) { return bench::Entrant{variant.subject()}; });
  std::vector<bench::Contest> contests;
  for (bench::Contest& contest :
       all_against_all(configurations_for(session, Phase::eval, variants.front()), entrants)) {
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
  time_contests(session.project, session.options, entrants, contests, session.progress, run);
  // Only now: timing compares the outputs of a project's variants.
  run.kind = RunKind::crossval;
  run.groups = std::move(groups);
  store::save_run(session.workspace.database(), run);
  return run;
}

}  // namespace pgokit::pipeline
