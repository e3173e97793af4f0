// `pgo train` in parts, on several machines.
#pragma once

#include "commands/options.hpp"
#include "farm/shard.hpp"
#include "model/results.hpp"

namespace pgokit::commands {

struct ShardResult {
  size_t trained = 0;
  size_t total = 0;
  Findings findings;
};

// `pgo train --shard`. It leaves the stored profiles alone.
ShardResult train_shard(const Options& options, Progress& progress, farm::ShardId id,
                        const fs::path& output);

// `pgo merge`: `pgo train`, with the shards' counts, --only and --variants.
TrainResult merge_shards(const std::vector<fs::path>& folders, Options options, Progress& progress);

}  // namespace pgokit::commands
