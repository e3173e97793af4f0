#include "commands/inspect.hpp"

#include "explain/binary_facts.hpp"
#include "profile/binary.hpp"
#include "profile/overlap.hpp"
#include "profile/shares.hpp"
#include "store/profile_store.hpp"
#include "support/error.hpp"
#include "toolchain/toolchain.hpp"

namespace pgokit::commands {
namespace {

constexpr size_t functions_shown = 15;

fs::path profile_at(const fs::path& path) {
  if (path.extension() == ".gcda" ||
      (!fs::is_directory(path) && path.filename() != "manifest.json"))
    return path;
  const store::ProfileStore store(fs::is_directory(path) ? path : path.parent_path());
  return store.intact(store.find_manifest().value_or(Manifest()).profile.file);
}

profile::Profile read(const fs::path& file) {
  try {
    return toolchain::read_profile(file);
  } catch (const Failure& error) {
    throw UsageError(error.code(), error.what(),
                     "Give an ELF binary, a merged profile, or a profiles folder. A raw profile "
                     "must first be merged with its compiler's llvm-profdata.");
  }
}

}  // namespace

Inspection inspect(const std::vector<fs::path>& files) {
  for (const fs::path& file : files) {
    if (!fs::exists(file))
      throw UsageError(ErrorCode::no_file, file.string() + " does not exist", "Check the path.");
  }
  const fs::path file = profile_at(files.front());
  if (files.size() == 1 && !fs::is_directory(file)) {
    if (auto traits = profile::inspect_binary(file)) {
      traits->facts = explain::binary_facts(file);
      return *traits;
    }
  }
  const profile::Profile first = read(file);
  if (files.size() == 2) {
    const profile::Profile second = read(profile_at(files.back()));
    return ProfileDifference{profile::Sketch(first).overlap(profile::Sketch(second)),
                             profile::largest_changes(first, second, functions_shown)};
  }
  ProfileInspection inspection{file,
                               first.functions.size(),
                               first.weight(),
                               profile::hot_functions(first, functions_shown),
                               {}};
  if (file.filename().string().starts_with("pgo-")) {
    const auto manifest = store::ProfileStore(file.parent_path()).find_manifest();
    if (manifest && manifest->profile.digest == digest_of_path(file))
      inspection.manifest = manifest;
  }
  return inspection;
}

}  // namespace pgokit::commands
