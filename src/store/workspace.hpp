// The layout of .pgo/, the one folder besides profiles/ that pgokit writes to.
#pragma once

#include <string>

#include "support/descriptor.hpp"
#include "support/files.hpp"
#include "support/progress.hpp"

namespace pgokit::store {

class Workspace {
 public:
  explicit Workspace(const fs::path& root) : folder_(root / ".pgo") {}

  const fs::path& folder() const { return folder_; }
  fs::path database() const { return folder_ / "runs.db"; }
  fs::path builds() const { return folder_ / "build"; }
  fs::path build(const std::string& variant) const { return builds() / variant; }
  fs::path build_log(const std::string& variant) const {
    return folder_ / "logs" / ("build-" + variant + ".log");
  }
  fs::path dropped_log(const std::string& variant) const {
    return folder_ / "logs" / ("dropped-" + variant + ".log");
  }
  fs::path areas() const { return folder_ / "areas"; }
  fs::path training() const { return folder_ / "train"; }
  fs::path new_profiles() const { return folder_ / "new-profiles"; }
  fs::path coverage() const { return folder_ / "coverage"; }
  fs::path fallback_counts() const { return folder_ / "counts"; }
  fs::path bench() const { return folder_ / "bench"; }
  fs::path cache() const { return folder_ / "cache"; }
  fs::path origins() const { return folder_ / "origins"; }
  fs::path explain() const { return folder_ / "explain"; }
  fs::path farm() const { return folder_ / "farm"; }

  // Creates the folder, and waits until no other command, nor any process of one, is working in it.
  [[nodiscard]] Descriptor lock(Progress& progress) const;

  // Removes only the entries above, and follows no link. Gives the number of bytes freed.
  uintmax_t clean(bool also_history, Progress& progress) const;

 private:
  fs::path folder_;
};

}  // namespace pgokit::store
