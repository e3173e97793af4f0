// Results of steps, each under a digest of its inputs. An entry is a file or a folder, appears
// whole or not at all, and may be gone in the next command. Any number of processes can use it at
// once.
#pragma once

#include <optional>
#include <string>

#include "support/files.hpp"

namespace pgokit {

class Cache {
 public:
  explicit Cache(fs::path folder) : folder_(std::move(folder)) {}

  // Finding an entry counts as using it.
  std::optional<fs::path> find(const std::string& kind, const std::string& key) const;

  // A new name, at which to make an entry.
  fs::path draft() const;
  // Likewise, but writes nothing, so its folder may not exist.
  fs::path draft_name() const;
  // Moves a draft into place, instead of any entry that is there.
  fs::path keep(const fs::path& draft, const std::string& kind, const std::string& key) const;
  // For a folder that other processes may be reading: an entry that is there stays.
  fs::path keep_unless_kept(const fs::path& draft, const std::string& kind,
                            const std::string& key) const;
  fs::path keep_bytes(std::string_view bytes, const std::string& kind,
                      const std::string& key) const;

  // Removes drafts, then the entries that were used longest ago. No step may be under way.
  void trim(uintmax_t most_bytes) const;

 private:
  fs::path folder_;
};

}  // namespace pgokit
