// All the shards of one training. Any that is missing, repeated or unlike the rest is refused by
// name.
#pragma once

#include "farm/shard.hpp"

namespace pgokit::farm {

class ShardSet {
 public:
  // Each folder is a shard, or has shards as its subfolders.
  explicit ShardSet(const std::vector<fs::path>& folders);

  const Shard& first() const { return shards_.front(); }

  // Throws unless each was made from this checkout's files, and in the same way as the others.
  void require_match(const Project& project) const;

  // The whole of a round that serves for `wanted`, if the shards have one.
  std::optional<Round> round(const RoundId& wanted, const CompilerId& compiler) const;

 private:
  void require_each_once() const;

  std::vector<Shard> shards_;  // in order
};

}  // namespace pgokit::farm
