// Running instrumented builds.
#pragma once

#include "farm/shard.hpp"
#include "pipeline/building.hpp"
#include "train/footprint.hpp"
#include "train/trainer.hpp"

namespace pgokit::pipeline {

// With the cases of benchmark harnesses, which `variant` lists, and only those that --only selects.
std::vector<Configuration> with_cases(const Session& session,
                                      const std::vector<Configuration>& configurations,
                                      const Variant& variant);
std::vector<Configuration> configurations_for(const Session& session, Phase phase,
                                              const Variant& variant);

// With those in `added`, which a pairwise cover would leave out.
std::vector<Configuration> to_train(const Project& project, const std::vector<std::string>& added);
train::TrainingRequest request_for(const Session& session, const Variant& instrumented,
                                   const fs::path& folder);

// Throws if no workload takes part in `phase`.
void require_workloads(const Session& session, Phase phase);

struct Collection {
  std::string build = instrumented_variant;
  Recipe recipe;  // what is instrumented
  fs::path folder;
  std::vector<std::string> added;      // configurations that a pairwise cover would leave out
  std::optional<farm::ShardId> shard;  // to train on only its share of the configurations
};

struct Collected {
  train::Training training;
  Counting counting = Counting::plain;
  std::vector<std::string> listing;          // the names of all configurations, in any shard
  std::vector<train::Footprint> footprints;  // for a shard: of its runs, kept ones too
};

// Builds and runs an instrumented variant, with the cheapest counters that count rightly. In
// `pgo merge`, it takes the shards' counts instead, where they have them.
Collected collect_profiles(const Session& session, Collection collection = {});

// For each configuration, how much of it runs in code that the stored profile never reached.
std::vector<std::optional<Coverage>> measure_coverage(
    const Session& session, const Variant& instrumented,
    const std::vector<Configuration>& configurations);

}  // namespace pgokit::pipeline
