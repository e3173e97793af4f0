#include "train/raw_counts.hpp"

#include <fstream>

#include "profile/llvm_reader.hpp"
#include "support/error.hpp"

namespace pgokit::train {

namespace {

bool is_marked_full(const fs::path& folder) {
  return fs::exists(folder) &&
         (fs::status(folder).permissions() & fs::perms::sticky_bit) != fs::perms::none;
}

}  // namespace

RawCounts survey_counts(const fs::path& folder, const fs::path& build) {
  RawCounts counts{.ran_out_of_room =
                       is_marked_full(folder) || is_marked_full(folder / cleared_environment)};
  int64_t unfinished = 0;
  const std::string our_build = "build " + build.string();
  for (const fs::path& file : files_below(folder)) {
    if (file.filename() != "ledger") {
      const bool ours = file.filename().string().starts_with("counts-") ||
                        file.parent_path().filename() == "counts-gcc";
      (ours ? counts.files : counts.foreign_files).push_back(file);
      continue;
    }
    std::ifstream ledger(file);
    for (std::string line; std::getline(ledger, line);) {
      if (line == "begin") ++unfinished;
      if (line == "end") --unfinished;
      if (line == "threads") counts.used_threads = true;
      if (line.starts_with("build ") && line != our_build) counts.from_another_build = true;
    }
  }
  counts.incomplete = unfinished > 0;
  return counts;
}

std::optional<profile::Profile> take_unconverted(const std::vector<fs::path>& files,
                                                 const fs::path& output) {
  if (files.size() != 1 || files.front().extension() != ".profraw") return std::nullopt;
  profile::Profile profile;
  try {
    profile = profile::read_llvm_profile(files.front());
  } catch (const Failure&) {
    return std::nullopt;  // the compiler's own tool will read it, or say what is wrong
  }
  // A raw file also has a record for each function that never ran.
  constexpr uintmax_t small_file = 1 << 20;
  constexpr uintmax_t large_record = 512;
  if (fs::file_size(files.front()) > small_file + large_record * profile.functions.size())
    return std::nullopt;
  fs::rename(files.front(), output);
  return profile;
}

}  // namespace pgokit::train
