#include "train/raw_counts.hpp"

#include "support/text.hpp"

namespace pgokit::train {

RawCounts survey_counts(const fs::path& folder, const fs::path& build) {
  RawCounts counts;
  int64_t unfinished = 0;
  const std::string our_build = "build " + build.string();
  for (const fs::path& file : files_below(folder)) {
    if (file.filename() != "ledger") {
      const bool ours = file.filename().string().starts_with("counts-") ||
                        file.parent_path().filename() == "counts-gcc";
      (ours ? counts.files : counts.foreign_files).push_back(file);
      continue;
    }
    const MappedFile ledger(file);
    for (const std::string_view line : split(ledger.bytes(), "\n")) {
      if (line == "begin") ++unfinished;
      if (line == "end") --unfinished;
      if (line == "threads") counts.used_threads = true;
      if (line.starts_with("build ") && line != our_build) counts.from_another_build = true;
    }
  }
  counts.incomplete = unfinished > 0;
  return counts;
}

}  // namespace pgokit::train
