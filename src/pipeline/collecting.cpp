#include "pipeline/collecting.hpp"

#include <fmt/core.h>

#include "config/matrix.hpp"
#include "runner/harness.hpp"
#include "farm/campaign.hpp"
#include "farm/shard_set.hpp"
#include "farm/training.hpp"
#include "pipeline/recipes.hpp"
#include "profile/shares.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "train/profile_cache.hpp"

namespace pgokit::pipeline {
namespace {

Counting first_counting(const Session& session, const toolchain::Toolchain& toolchain) {
  if (!toolchain.supports(session.options.counters)) {
    throw UsageError(ErrorCode::bad_usage, toolchain.compilers().id.text() + " has no such counters",
                     "Leave out --counters, or train with Clang.");
  }
  // Threads are worth remembering. Continuous counters lose call targets, so are earned each time.
  return std::max(session.options.counters,
                  std::min(*recipe_of(session, instrumented_variant).instrument, Counting::atomic));
}

// A second round instruments a build that is made from the merged profile, so no shard has one.
std::optional<Collected> from_shards(const Session& session, const Collection& collection) {
  const Recipe& recipe = collection.recipe;
  if (!session.options.shards || recipe.profile) return std::nullopt;
  const auto round = session.options.shards->round({recipe.owner, recipe.steps, collection.added},
                                                   session.compilers(recipe.owner).id);
  if (!round) return std::nullopt;
  return Collected{
      farm::training_of(*round, to_train(session.project, collection.added), session.options.jobs),
      round->counting};
}

train::Training run_training(const Session& session, const toolchain::Toolchain& toolchain,
                             const std::vector<Configuration>& configurations,
                             const train::TrainingRequest& request) {
  if (configurations.empty()) return {};
  const fs::path farm = session.workspace.farm();
  if (session.options.executor == "slurm")
    return farm::run_training(session.project, toolchain, configurations, request, farm,
                              session.progress);
  farm::abandon_campaigns(farm, session.progress);
  return train::run_training(session.project, toolchain, configurations, request, session.progress);
}

std::vector<train::Footprint> footprints_of(const Session& session,
                                            const std::vector<Configuration>& configurations,
                                            const train::ProfileCache& cache) {
  if (session.options.executor == "slurm") return {{.unknown = "it ran on Slurm"}};
  return map_to_vector(configurations,
                       [&](const Configuration& each) { return cache.last_footprint(each); });
}

}  // namespace

train::TrainingRequest request_for(const Session& session, const Variant& instrumented,
                                   const fs::path& folder) {
  return {.instrumented = instrumented.subject(),
          .folder = folder,
          .fallback_counts = session.workspace.fallback_counts(),
          .cache = session.workspace.cache(),
          .jobs = session.options.jobs,
          .job_slots = session.job_slots(),
          .resume = session.options.resume};
}

std::vector<Configuration> to_train(const Project& project, const std::vector<std::string>& added) {
  std::vector<Configuration> configurations = config::configurations_of(project, Phase::train);
  if (added.empty()) return configurations;
  for (const auto& workload : project.workloads) {
    for (const Configuration& each : config::every_training_configuration(*workload)) {
      if (has(added, each.name) &&
          find_by(configurations, &Configuration::name, each.name) == nullptr)
        configurations.push_back(each);
    }
  }
  return configurations;
}

void require_workloads(const Session& session, Phase phase) {
  const auto takes_part = [&](const auto& workload) {
    return config::takes_part(*workload, phase);
  };
  if (std::ranges::any_of(session.project.workloads, takes_part)) return;
  throw UsageError(
      ErrorCode::bad_config,
      fmt::format("{}: no workload is {}", session.project.workloads.front()->origin,
                  phase == Phase::train ? "trained on" : "timed"),
      fmt::format("Give one {} inputs.", phase == Phase::train ? "`train`" : "`eval`"));
}

std::vector<Configuration> with_cases(const Session& session,
                                      const std::vector<Configuration>& configurations,
                                      const Variant& variant) {
  runner::Subject subject = variant.subject();
  subject.folder = session.workspace.bench() / "listing";
  return config::select(runner::expand_harness_cases(session.project, configurations, subject),
                        session.options.only);
}

std::vector<Configuration> configurations_for(const Session& session, Phase phase,
                                              const Variant& variant) {
  return with_cases(session, config::configurations_of(session.project, phase), variant);
}

Collected collect_profiles(const Session& session, Collection collection) {
  require_workloads(session, Phase::train);
  Recipe& recipe = collection.recipe;
  const toolchain::Toolchain& toolchain = session.toolchain(recipe.owner);
  toolchain.check_tools();
  if (auto collected = from_shards(session, collection)) return std::move(*collected);
  if (collection.folder.empty()) collection.folder = session.workspace.training();
  if (!recipe.instrument) recipe.instrument = first_counting(session, toolchain);

  for (Findings findings;;) {
    const Variant instrumented = build_recipe(session, collection.build, recipe);
    const auto all = with_cases(session, to_train(session.project, collection.added), instrumented);
    const auto configurations = collection.shard ? collection.shard->share_of(all) : all;
    session.progress.stage(Stage::training, "on " + count_of(configurations.size(), "configuration"));
    train::TrainingRequest request = request_for(session, instrumented, collection.folder);
    request.counting = *recipe.instrument;
    train::Training training = run_training(session, toolchain, configurations, request);
    if (!training.escalation) {
      append(training.findings, findings);
      append(training.findings, toolchain.caveats(instrumented.folder));
      Collected collected{std::move(training), request.counting,
                          map_to_vector(all, &Configuration::name)};
      if (collection.shard)
        collected.footprints =
            footprints_of(session, configurations, {session.project, toolchain, request});
      return collected;
    }
    const auto& [counting, reason] = *training.escalation;
    recipe.instrument = counting;
    session.progress.note("Starting again with sturdier counters, because " + reason);
    if (counting == Counting::continuous) {
      findings.push_back({FindingCode::continuous_counters,
                          "Counts were kept in their files, because " + reason +
                              ". They are whole, but the profile has no indirect-call targets."});
    }
  }
}

std::vector<std::optional<Coverage>> measure_coverage(
    const Session& session, const Variant& instrumented,
    const std::vector<Configuration>& configurations) {
  session.progress.stage(Stage::checking, "what training covers");
  train::TrainingRequest request = request_for(session, instrumented, session.workspace.coverage());
  request.lenient = true;
  const train::Training runs = run_training(session, session.toolchain(), configurations, request);
  const profile::TrainedCode trained(
      toolchain::read_profile(session.profiles.path_of(session.profiles.load())));
  return map_to_vector(runs.profiles,
                       [&](const train::ConfigurationProfile& run) -> std::optional<Coverage> {
                         if (run.file.empty()) return std::nullopt;
                         return trained.coverage_of(toolchain::read_profile(run.file));
                       });
}

}  // namespace pgokit::pipeline
