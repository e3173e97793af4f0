// A GCC profile as pgokit keeps it: a folder with a counter file for each object, named as GCC
// will look for it, and functions.json, since those files know functions only by number.
#pragma once

#include <set>

#include "profile/gcda.hpp"
#include "profile/profile.hpp"

namespace pgokit::profile {

// A profile is published, so an object whose path has a path of this machine within it is stored
// under this name instead, and GCC must be told. `object` is relative to the build folder.
// cmake/module/gcc_launcher.sh makes the same name.
std::string nameless_counts(fs::path object);

class GccProfile {
 public:
  // One of an instrumented program's own files; `build` is the folder that has its object.
  void add_raw(const fs::path& file, const fs::path& build);
  // A folder that `write` made.
  void add(const fs::path& folder, uint64_t multiplier);

  void remove(const std::set<std::string>& functions);

  void write(const fs::path& folder);
  Profile counts() const;

 private:
  std::map<std::string, Gcda> objects_;
  std::map<std::string, std::map<uint32_t, std::string>> names_;
  std::map<std::string, std::string> stored_names_;  // of raw files
};

}  // namespace pgokit::profile
