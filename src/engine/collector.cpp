#include "engine/collector.hpp"

#include "engine/configurations.hpp"
#include "farm/shard_set.hpp"
#include "profile/shares.hpp"
#include "recipe/names.hpp"
#include "store/profile_store.hpp"
#include "support/text.hpp"

namespace pgokit::engine {

std::string Collection::name() const {
  std::vector<std::string> parts = {instrumented_variant};
  if (!owner.empty()) parts.push_back(owner);
  if (recipe.uses_profile()) return join(parts, "+") + "+cs";
  append(parts, step_names(recipe));
  return join(parts, "+");
}

farm::RoundId Collection::round() const { return {owner, step_names(recipe), added}; }

Collection Collector::collection_for(const Variant& variant) const {
  Recipe counted = toolchains_.of(variant.recipe).counted_part(variant.recipe);
  counted.layout_seed = 0;  // which changes no count
  return {counted.settings() == Recipe() ? "" : variant.name, counted,
          added_configurations(variant.recipe)};
}

Counting Collector::first_counting(const toolchain::Toolchain& toolchain) const {
  const Counting asked = context_.options.counters;
  if (!toolchain.supports(asked)) {
    throw UsageError(ErrorCode::bad_usage,
                     toolchain.compilers().id.text() + " has no such counters",
                     "Leave out --counters, or train with Clang.");
  }
  // Threads are worth remembering. Continuous counters lose call targets, so each training must
  // show anew that it needs them.
  const auto stored = store::ProfileStore(context_.project.profiles).find_manifest();
  return stored ? std::max(asked, std::min(stored->profile.counting, Counting::atomic)) : asked;
}

// A second round instruments a build that is made from the merged profile, so no shard has one.
std::optional<Collected> Collector::from_shards(const Collection& collection) const {
  const auto& shards = context_.options.shards;
  if (!shards || collection.recipe.uses_profile()) return std::nullopt;
  const auto round = shards->round(collection.round(), toolchains_.compilers(collection.recipe).id);
  if (!round) return std::nullopt;
  return Collected{farm::training_of(*round, to_train(context_.project, collection.added),
                                     context_.options.jobs),
                   round->counting, !context_.options.only.empty()};
}

train::TrainingRequest Collector::request_for(runner::Subject instrumented,
                                              const fs::path& folder) const {
  return {.instrumented = std::move(instrumented),
          .folder = folder,
          .fallback_counts = context_.workspace.fallback_counts(),
          .cache = context_.workspace.cache(),
          .jobs = context_.options.jobs,
          .job_slots = context_.job_slots(),
          .resume = context_.options.resume};
}

Collected Collector::collect(Collection collection, const fs::path& folder) {
  require_workloads(context_.project, Phase::train);
  Recipe& recipe = collection.recipe;
  const toolchain::Toolchain& toolchain = toolchains_.of(recipe);
  toolchain.check_tools();
  if (auto collected = from_shards(collection)) return std::move(*collected);

  Counting counting = recipe.instrument ? *recipe.instrument : first_counting(toolchain);
  for (Findings findings;;) {
    recipe.instrument = counting;
    const Build instrumented = builds_.build_however_stale({collection.name(), recipe});
    const auto [all, is_partial] =
        select(context_, to_train(context_.project, collection.added), instrumented);
    const auto configurations = collection.shard ? collection.shard->share_of(all) : all;
    context_.progress.stage(Stage::training,
                            "on " + count_of(configurations.size(), "configuration"));
    train::TrainingRequest request = request_for(instrumented.subject(), folder);
    request.counting = counting;
    train::Training training = configurations.empty()
                                   ? train::Training()
                                   : executor_.train(toolchain, configurations, request);
    if (!training.escalation) {
      append(training.findings, findings);
      append(training.findings, toolchain.caveats(instrumented.folder));
      Collected collected{std::move(training), counting, is_partial,
                          map_to_vector(all, &Configuration::name)};
      if (collection.shard) {
        collected.footprints =
            executor_.footprints(configurations, {context_.project, toolchain, request});
      }
      return collected;
    }
    counting = training.escalation->counting;
    const std::string& reason = training.escalation->reason;
    context_.progress.note("Starting again with sturdier counters, because " + reason);
    if (counting == Counting::continuous) {
      findings.push_back({FindingCode::continuous_counters,
                          "Counts were kept in their files, because " + reason +
                              ". They are whole, but the profile has no indirect-call targets."});
    }
  }
}

std::vector<std::optional<Coverage>> Collector::coverage(
    const Build& instrumented, const fs::path& profile,
    const std::vector<Configuration>& configurations) {
  context_.progress.stage(Stage::checking, "what training covers");
  train::TrainingRequest request =
      request_for(instrumented.subject(), context_.workspace.coverage());
  request.lenient = true;
  const train::Training runs = executor_.train(toolchains_.of(), configurations, request);
  const profile::TrainedCode trained(toolchain::read_profile(profile));
  return map_to_vector(runs.profiles,
                       [&](const train::ConfigurationProfile& run) -> std::optional<Coverage> {
                         if (run.file.empty()) return std::nullopt;
                         return trained.coverage_of(toolchain::read_profile(run.file));
                       });
}

}  // namespace pgokit::engine
