#include "pipeline/training.hpp"

#include <fmt/core.h>

#include "config/matrix.hpp"
#include "executor/harness.hpp"
#include "process/interrupt.hpp"
#include "profile/shares.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "train/identity.hpp"
#include "train/merge.hpp"

namespace pgokit::pipeline {
namespace {

train::TrainingRequest request_for(const Session& session, const Variant& instrumented,
                                   const fs::path& folder) {
  return {.instrumented = instrumented.subject(),
          .folder = folder,
          .fallback_counts = session.workspace.fallback_counts(),
          .jobs = session.options.jobs};
}

Findings cover_findings(const Project& project) {
  Findings findings;
  for (const auto& workload : project.workloads) {
    Workload in_full = *workload;
    in_full.cover = Cover::full;
    const size_t all =
        config::configurations_of(std::make_shared<Workload>(in_full), Phase::train).size();
    const size_t trained = config::configurations_of(workload, Phase::train).size();
    if (trained == all) continue;
    findings.push_back(
        {"pairwise-training",
         fmt::format("{} was trained on {} of its {} configurations, which have every "
                     "pair of values. cover = \"full\" trains on all.",
                     workload->name, trained, all)});
  }
  return findings;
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

std::vector<Configuration> configurations_for(const Session& session, Phase phase,
                                              const Variant& variant) {
  executor::Subject subject = variant.subject();
  subject.slot = session.workspace.bench() / "listing";
  return config::select(
      executor::expand_harness_cases(session.project,
                                     config::configurations_of(session.project, phase), subject),
      session.options.only);
}

Collected collect_profiles(const Session& session) {
  require_workloads(session, Phase::train);
  session.toolchain().check_tools();
  // Threads are worth remembering. Continuous counters lose call targets, so are earned each time.
  Counting counting =
      std::min(*recipe_of(session, instrumented_variant).instrument, Counting::atomic);
  std::optional<train::Escalation> escalation;
  for (;;) {
    const Variant instrumented =
        build_recipe(session, instrumented_variant, {.instrument = counting});
    const auto configurations = configurations_for(session, Phase::train, instrumented);
    session.progress.stage("Training on " + count_of(configurations.size(), "configuration"));
    train::TrainingRequest request =
        request_for(session, instrumented, session.workspace.training());
    request.counting = counting;
    train::Training training = train::run_training(session.project, session.toolchain(),
                                                   configurations, request, session.progress);
    if (!training.escalation) {
      if (counting == Counting::continuous) {
        training.findings.push_back(
            {"continuous-counters",
             "Counts were kept in their files, because " + escalation->reason +
                 ". They are whole, but the profile has no indirect-call targets."});
      }
      append(training.findings, session.toolchain().caveats(instrumented.folder));
      return {std::move(training), counting};
    }
    escalation = training.escalation;
    counting = escalation->counting;
    session.progress.note("Starting again with sturdier counters, because " + escalation->reason);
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

TrainResult train(const Session& session) {
  const Project& project = session.project;
  const auto [training, counting] = collect_profiles(session);
  const toolchain::Toolchain& toolchain = session.toolchain();

  session.progress.stage("Merging " + count_of(training.profiles.size(), "profile"));
  const fs::path merged = session.workspace.training() / ("merged" + toolchain.profile_extension());
  Manifest manifest{.project = project.name,
                    .compiler = toolchain.compilers().id,
                    .build = {project.build.system, project.build.args, project.build.targets},
                    .profile = {.counting = counting,
                                .normalized = project.train.normalize,
                                .protect_untrained = project.train.protect_untrained},
                    .configurations = train::merge_profiles(
                        training.profiles, project.train, toolchain, merged, session.options.jobs),
                    .chosen = pgo_variant};
  train::WorkIdentifier identifier(project);
  for (size_t index = 0; index < training.profiles.size(); ++index) {
    manifest.configurations[index].identity =
        identifier.identify(training.profiles[index].configuration);
  }
  store::ProfileStore::name(merged, manifest.profile);
  manifest.flags =
      toolchain.flags({.profile = ProfileUse{fs::path("{profiles}") / manifest.profile.file,
                                             counting, project.train.protect_untrained}});
  process::throw_if_interrupted();
  session.profiles.save(manifest, merged);

  TrainResult result{session.profiles.path_of(manifest), manifest, training.findings};
  append(result.findings, cover_findings(project));
  if (!session.options.only.empty()) {
    result.findings.push_back(
        {"partial-training",
         "The stored profile is of only the configurations that --only selects."});
  }
  if (const auto suggestion = train::suggest_smaller_set(training.profiles))
    result.findings.push_back(*suggestion);
  return result;
}

}  // namespace pgokit::pipeline
