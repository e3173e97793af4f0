// Hears of instrumented processes that cannot write to their counts folder, such as those of
// another user. They can leave no ledger, so runtime/counts.c tells an abstract socket that is
// named after the end of the folder's path.
#pragma once

#include <optional>
#include <string>

#include "support/files.hpp"

namespace pgokit::train {

class LockedOutProcesses {
 public:
  // Of two that listen for one folder at once, only the first hears anything.
  explicit LockedOutProcesses(const fs::path& folder);

  // Says who could not write, and why, if any process could not.
  std::optional<std::string> first() const;

 private:
  fs::path folder_;
  Descriptor socket_;
};

}  // namespace pgokit::train
