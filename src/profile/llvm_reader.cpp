#include "profile/llvm_reader.hpp"

#include <llvm/ProfileData/InstrProfReader.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "support/collections.hpp"
#include "support/error.hpp"

namespace pgokit::profile {
namespace {

Failure unreadable(const fs::path& file, llvm::Error error) {
  return {ErrorCode::unreadable_profile, file.string() + ": " + llvm::toString(std::move(error)),
          "Run pgo-train to write the profile again."};
}

}  // namespace

Profile read_llvm_profile(const fs::path& file) {
  auto reader =
      llvm::InstrProfReader::create(file.string(), *llvm::vfs::createPhysicalFileSystem());
  if (!reader) throw unreadable(file, reader.takeError());
  Profile profile;
  for (llvm::NamedInstrProfRecord& record : **reader) {
    if (std::ranges::all_of(record.Counts, [](uint64_t count) { return count == 0; })) continue;
    profile.functions.push_back({record.Name.str(), record.Hash, std::move(record.Counts)});
  }
  if ((*reader)->hasError()) throw unreadable(file, (*reader)->getError());
  return profile;
}

std::vector<std::string> read_build_ids(const fs::path& file) {
  auto reader =
      llvm::InstrProfReader::create(file.string(), *llvm::vfs::createPhysicalFileSystem());
  if (!reader) throw unreadable(file, reader.takeError());
  std::vector<llvm::object::BuildID> ids;
  if (llvm::Error error = (*reader)->readBinaryIds(ids)) throw unreadable(file, std::move(error));
  return map_to_vector(ids, [](const auto& id) { return std::string(id.begin(), id.end()); });
}

Profile take_context_sensitive(Profile& profile) {
  const auto taken = std::ranges::partition(profile.functions, [](const Function& function) {
    return !llvm::NamedInstrProfRecord::hasCSFlagInHash(function.shape);
  });
  Profile second{{std::make_move_iterator(taken.begin()), std::make_move_iterator(taken.end())}};
  profile.functions.erase(taken.begin(), taken.end());
  return second;
}

}  // namespace pgokit::profile
