// What one run left in its counts folder: raw profiles, and the ledgers of runtime/counts.c.
#pragma once

#include <optional>
#include <vector>

#include "profile/profile.hpp"
#include "support/files.hpp"

namespace pgokit::train {

constexpr uintmax_t most_raw_files = 100'000;

// Where the counts of processes that lost their environment are moved to, within the folder.
constexpr const char* cleared_environment = "cleared-environment";

struct RawCounts {
  std::vector<fs::path> files;
  std::vector<fs::path> foreign_files;  // of programs that pgokit did not instrument
  bool from_another_build = false;
  bool used_threads = false;
  bool incomplete = false;  // some process died without writing its counts
  bool ran_out_of_room = false;
};

// `build` is the fallback folder that was compiled into our programs, which also names their build.
RawCounts survey_counts(const fs::path& folder, const fs::path& build);

// A lone raw file of LLVM's is a profile as it stands, if our own LLVM reads its version. This
// moves it to `output` and gives its counts, unless converting it would save much room.
std::optional<profile::Profile> take_unconverted(const std::vector<fs::path>& files,
                                                 const fs::path& output);

}  // namespace pgokit::train
