// What a shard's counts depend on, in terms that hold in any checkout on any machine.
#pragma once

#include <map>
#include <set>

#include "model/project.hpp"
#include "train/footprint.hpp"

namespace pgokit::farm {

// By a path that starts with {root} or {source}, if it is the project's. Bytes beyond ASCII are
// spelt %XX, since JSON cannot hold them all.
using FileDigests = std::map<std::string, std::string>;

// The files of a shard's runs.
struct Inputs {
  FileDigests named;              // by a workload, so the merge must have them too
  std::set<std::string> folders;  // `named` has every file of these
  FileDigests reached;            // in other ways; they must be alike wherever they are
  std::set<std::string> written;
};

class Checkout {
 public:
  explicit Checkout(const Project& project) : project_(project) {}

  std::string config_digest() const;

  // What can change a build without being in any file, by what to call each.
  std::map<std::string, std::string> circumstances() const;

  // The files that look like code or build files.
  FileDigests sources() const;
  std::vector<std::string> source_names() const;
  // A file that has changed since `start` is taken for an output.
  Inputs inputs(const std::vector<Configuration>& configurations,
                const std::vector<train::Footprint>& footprints, fs::file_time_type start) const;
  // Of the files below one of `Inputs::folders`.
  std::vector<std::string> names_in(const std::string& folder) const;

  // Empty if this checkout lacks it.
  const std::string& digest_of(const std::string& name);
  // As the user knows it.
  std::string shown(const std::string& name) const;

 private:
  Values places() const;
  bool is_own_data(const fs::path& file) const;
  std::string name_of(const fs::path& path) const;
  fs::path path_of(const std::string& name) const;

  const Project& project_;
  FileDigests digests_;
};

}  // namespace pgokit::farm
