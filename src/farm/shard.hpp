// One machine's share of the training, as a folder that can be moved. See docs/farms.md.
#pragma once

#include "farm/checkout.hpp"
#include "farm/parts.hpp"

namespace pgokit::farm {

struct ShardId {
  size_t index = 1;  // from 1
  size_t count = 1;

  static std::optional<ShardId> parse(std::string_view text);
  std::string text() const;

  // Every count-th, so that each gets some of each workload.
  std::vector<Configuration> share_of(const std::vector<Configuration>& all) const;
  size_t position_of(size_t place_in_share) const { return place_in_share * count + index - 1; }
};

// Which instrumented build, on which configurations beyond the usual ones.
struct RoundId {
  std::string owner;
  std::vector<std::string> steps;
  std::vector<std::string> added;
};

struct ShardProfile {
  std::string cell;  // the configuration's name, without any harness's case
  std::string name;
  Values values;
  Harness harness = Harness::none;
  std::string harness_case;
  Counts counts;
  std::string digest;
};

struct Round {
  RoundId id;
  CompilerId compiler;
  Counting counting = Counting::plain;
  size_t total = 0;     // of the configurations of all shards
  std::string listing;  // a digest of their names
  std::vector<ShardProfile> profiles;
  Findings findings;
};

struct Shard {
  ShardId id;
  std::vector<std::string> only;
  std::vector<std::string> variants;
  std::string config;
  std::map<std::string, std::string> circumstances;
  FileDigests sources;
  Inputs inputs;
  std::vector<Round> rounds;
  fs::path folder;  // where it was read from

  std::string title() const { return "shard " + id.text() + " (" + folder.string() + ")"; }
};

ShardProfile shard_profile(const train::ConfigurationProfile& profile);
// The round's profiles of those configurations, in the round's order.
train::Training training_of(const Round& round, const std::vector<Configuration>& configurations,
                            int jobs);

bool holds_shard(const fs::path& folder);
// Throws unless `folder` is absent, empty, or holds an earlier shard.
void require_room_for_shard(const fs::path& folder);
// Copies the profiles in. Touches only the two names that a shard has.
void write_shard(Shard shard, const fs::path& folder);
// Throws if any part of it is missing or altered.
Shard read_shard(const fs::path& folder);

}  // namespace pgokit::farm
