// `pgo train` in parts, on several machines.
#pragma once

#include "farm/shard.hpp"
#include "model/results.hpp"
#include "pipeline/session.hpp"

namespace pgokit::pipeline {

struct ShardResult {
  size_t trained = 0;
  size_t total = 0;
  Findings findings;
};

// `pgo train --shard`. It leaves the stored profiles alone.
ShardResult train_shard(const Session& session, farm::ShardId id, const fs::path& output);

// `pgo merge`: `pgo train`, with the shards' counts, --only and --variants.
TrainResult merge_shards(const std::vector<fs::path>& folders, Options options, Progress& progress);

}  // namespace pgokit::pipeline
