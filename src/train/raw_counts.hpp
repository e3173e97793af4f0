// What one run left in its counts folder: raw profiles, and the ledgers of runtime/counts.c.
#pragma once

#include <vector>

#include "support/files.hpp"

namespace pgokit::train {

struct RawCounts {
  std::vector<fs::path> files;
  std::vector<fs::path> foreign_files;  // of programs that pgokit did not instrument
  bool from_another_build = false;
  bool used_threads = false;
  bool incomplete = false;  // some process died without writing its counts
};

// `build` is the fallback folder that was compiled into our programs, which also names their build.
RawCounts survey_counts(const fs::path& folder, const fs::path& build);

}  // namespace pgokit::train
