// What a shard's counts depend on, in terms that hold in any checkout on any machine.
#pragma once

#include <map>
#include <set>

#include "model/project.hpp"

namespace pgokit::farm {

// By a path that starts with {root} or {source}, if it is the project's.
using FileDigests = std::map<std::string, std::string>;

class Checkout {
 public:
  explicit Checkout(const Project& project) : project_(project) {}

  std::string config_digest() const;

  // What can change a build without being in any file, by what to call each.
  std::map<std::string, std::string> circumstances() const;

  // The files that look like code or build files.
  FileDigests sources() const;
  // The files that the configurations name. Those that are `written`, or have changed since
  // `start`, are their outputs, and have no digest.
  FileDigests named_files(const std::vector<Configuration>& configurations,
                          const std::set<fs::path>& written, fs::file_time_type start) const;

  // Empty if this checkout lacks it.
  const std::string& digest_of(const std::string& name);
  // As the user knows it.
  std::string shown(const std::string& name) const;

 private:
  Values places() const;
  std::string name_of(const fs::path& path) const;
  fs::path path_of(const std::string& name) const;

  const Project& project_;
  FileDigests digests_;
};

}  // namespace pgokit::farm
