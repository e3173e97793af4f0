#include "builder/finishing.hpp"

#include "process/run.hpp"
#include "support/text.hpp"

namespace pgokit::builder {

bool has_bitcode(const fs::path& file) {
  if (!fs::is_regular_file(file)) return false;
  const MappedFile mapped(file);
  return contains(mapped.bytes(), "BC\xC0\xDE") || contains(mapped.bytes(), ".gnu.lto_");
}

std::vector<fs::path> static_libraries(const fs::path& build) {
  std::vector<fs::path> files = files_below(build);
  // A thin archive only names objects, so cannot be shipped.
  std::erase_if(files, [](const fs::path& file) {
    return file.extension() != ".a" || fs::is_symlink(file) ||
           !MappedFile(file).bytes().starts_with("!<arch>");
  });
  return files;
}

void Finishing::replace(const fs::path& file,
                        const std::function<void(const fs::path&, const fs::path&)>& change) const {
  fs::remove(draft_);
  change(file, draft_);
  const fs::path original = originals_ / file.lexically_relative(build_);
  fs::create_directories(original.parent_path());
  fs::rename(file, original);
  fs::rename(draft_, file);
}

// The CMake module, which runs none of our programs, removes the same sections on installing.
void Finishing::remove_bitcode_from_archives() const {
  for (const fs::path& archive : static_libraries(build_)) {
    if (!has_bitcode(archive)) continue;
    replace(archive, [](const fs::path& from, const fs::path& to) {
      process::require({.command = {"objcopy", "--remove-section=.llvm.lto",
                                    "--remove-section=.gnu.*lto_*", from, to},
                        .output = to.string() + ".log"},
                       ErrorCode::build_failed,
                       "removing the bitcode from " + from.filename().string());
    });
  }
}

void Finishing::undo() const {
  for (const fs::path& original : files_below(originals_))
    fs::rename(original, build_ / original.lexically_relative(originals_));
}

}  // namespace pgokit::builder
