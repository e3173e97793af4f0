#include "pipeline/collecting.hpp"

#include <fmt/core.h>

#include "config/matrix.hpp"
#include "executor/harness.hpp"
#include "pipeline/recipes.hpp"
#include "profile/shares.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit::pipeline {
namespace {

train::TrainingRequest request_for(const Session& session, const Variant& instrumented,
                                   const fs::path& folder) {
  return {.instrumented = instrumented.subject(),
          .folder = folder,
          .fallback_counts = session.workspace.fallback_counts(),
          .cache = session.workspace.cache(),
          .jobs = session.options.jobs};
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

}  // namespace

void require_workloads(const Session& session, Phase phase) {
  const auto takes_part = [&](const auto& workload) {
    return config::takes_part(*workload, phase);
  };
  if (std::ranges::any_of(session.project.workloads, takes_part)) return;
  throw UsageError(
      "bad-config",
      fmt::format("{}: no workload is {}", session.project.workloads.front()->origin,
                  phase == Phase::train ? "trained on" : "timed"),
      fmt::format("Give one {} inputs.", phase == Phase::train ? "`train`" : "`eval`"));
}

std::vector<Configuration> with_cases(const Session& session,
                                      const std::vector<Configuration>& configurations,
                                      const Variant& variant) {
  executor::Subject subject = variant.subject();
  subject.slot = session.workspace.bench() / "listing";
  return config::select(executor::expand_harness_cases(session.project, configurations, subject),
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
  if (collection.folder.empty()) collection.folder = session.workspace.training();
  // Threads are worth remembering. Continuous counters lose call targets, so are earned each time.
  if (!recipe.instrument)
    recipe.instrument =
        std::min(*recipe_of(session, instrumented_variant).instrument, Counting::atomic);

  for (Findings findings;;) {
    const Variant instrumented = build_recipe(session, collection.build, recipe);
    const auto configurations =
        with_cases(session, to_train(session.project, collection.added), instrumented);
    session.progress.stage("Training on " + count_of(configurations.size(), "configuration"));
    train::TrainingRequest request = request_for(session, instrumented, collection.folder);
    request.counting = *recipe.instrument;
    train::Training training =
        train::run_training(session.project, toolchain, configurations, request, session.progress);
    if (!training.escalation) {
      append(training.findings, findings);
      append(training.findings, toolchain.caveats(instrumented.folder));
      return {std::move(training), request.counting};
    }
    const auto& [counting, reason] = *training.escalation;
    recipe.instrument = counting;
    session.progress.note("Starting again with sturdier counters, because " + reason);
    if (counting == Counting::continuous) {
      findings.push_back({"continuous-counters",
                          "Counts were kept in their files, because " + reason +
                              ". They are whole, but the profile has no indirect-call targets."});
    }
  }
}

std::vector<std::optional<Coverage>> measure_coverage(
    const Session& session, const Variant& instrumented,
    const std::vector<Configuration>& configurations) {
  session.progress.stage("Checking what training covers");
  train::TrainingRequest request = request_for(session, instrumented, session.workspace.coverage());
  request.lenient = true;
  const train::Training runs = train::run_training(session.project, session.toolchain(),
                                                   configurations, request, session.progress);
  const profile::TrainedCode trained(
      toolchain::read_profile(session.profiles.path_of(session.profiles.load())));
  return map_to_vector(runs.profiles,
                       [&](const train::ConfigurationProfile& run) -> std::optional<Coverage> {
                         if (run.file.empty()) return std::nullopt;
                         return trained.coverage_of(toolchain::read_profile(run.file));
                       });
}

}  // namespace pgokit::pipeline
