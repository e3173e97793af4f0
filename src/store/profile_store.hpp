// The profiles/ folder. A profile's name has its digest, and the manifest is replaced last, so the
// folder is whole at every moment.
#pragma once

#include <optional>

#include "model/manifest.hpp"
#include "support/files.hpp"

namespace pgokit::store {

class ProfileStore {
 public:
  explicit ProfileStore(fs::path folder) : folder_(std::move(folder)) {}

  // Nothing if none is stored. Throws if the manifest is not one that we can read.
  std::optional<Manifest> find_manifest() const;

  // The path of a profile that the manifest names. Throws if the name is empty, or the file is
  // missing or changed.
  fs::path intact(const std::string& name) const;

  // Throws if `save` is sure to fail.
  void require_writable() const;

  // The name that a profile is stored under.
  static std::string name_for(const fs::path& file);

  // Replaces what was stored with a manifest, and the profiles that it names, which are here or in
  // `from`.
  void save(Manifest manifest, const fs::path& from) const;

 private:
  void add(const fs::path& profile) const;
  // Removes what a save, finished or not, has left that the manifest does not name.
  void finish_saving() const;

  fs::path folder_;
};

}  // namespace pgokit::store
