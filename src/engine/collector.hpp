// Collects counts, by building and running instrumented builds.
#pragma once

#include "engine/builds.hpp"
#include "engine/executor.hpp"
#include "farm/shard.hpp"

namespace pgokit::engine {

struct Collection {
  std::string owner;                   // the user's variant whose settings the recipe has, if any
  Recipe recipe;                       // what is instrumented
  std::vector<std::string> added;      // configurations that a pairwise cover would leave out
  std::optional<farm::ShardId> shard;  // to train on only its share of the configurations

  // Of its build, such as "instrumented+o3".
  std::string name() const;
  farm::RoundId round() const;
};

struct Collected {
  train::Training training;
  Counting counting = Counting::plain;
  bool is_partial = false;                   // --only left some configurations out
  std::vector<std::string> listing;          // the names of all configurations, in any shard
  std::vector<train::Footprint> footprints;  // for a shard: of its runs, kept ones too
};

class Collector {
 public:
  Collector(const Context& context, const Toolchains& toolchains, Builds& builds,
            const Executor& executor)
      : context_(context), toolchains_(toolchains), builds_(builds), executor_(executor) {}

  // The first round of counts that a variant's profile is made from.
  Collection collection_for(const Variant& variant) const;

  // With the cheapest counters that count rightly, in `folder`. In `pgo merge`, it takes the
  // shards' counts instead, where they have them.
  Collected collect(Collection collection, const fs::path& folder);

  // For each configuration, how much of it runs in code that `profile` has no counts for.
  std::vector<std::optional<Coverage>> coverage(const Build& instrumented, const fs::path& profile,
                                                const std::vector<Configuration>& configurations);

  train::TrainingRequest request_for(runner::Subject instrumented, const fs::path& folder) const;

 private:
  Counting first_counting(const toolchain::Toolchain& toolchain) const;
  std::optional<Collected> from_shards(const Collection& collection) const;

  const Context& context_;
  const Toolchains& toolchains_;
  Builds& builds_;
  const Executor& executor_;
};

}  // namespace pgokit::engine
