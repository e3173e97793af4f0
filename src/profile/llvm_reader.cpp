#include "profile/llvm_reader.hpp"

#include <llvm/Config/llvm-config.h>
#include <llvm/ProfileData/InstrProfReader.h>
#include <llvm/ProfileData/InstrProfWriter.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "support/collections.hpp"
#include "support/error.hpp"

namespace pgokit::profile {
namespace {

Failure unreadable(const fs::path& file, llvm::Error error) {
  return {ErrorCode::unreadable_profile, file.string() + ": " + llvm::toString(std::move(error)),
          "Run pgo-train to write the profile again."};
}

std::unique_ptr<llvm::InstrProfReader> reader_of(const fs::path& file) {
  auto reader =
      llvm::InstrProfReader::create(file.string(), *llvm::vfs::createPhysicalFileSystem());
  if (!reader) throw unreadable(file, reader.takeError());
  return std::move(*reader);
}

}  // namespace

Profile read_llvm_profile(const fs::path& file) {
  const auto reader = reader_of(file);
  Profile profile;
  for (llvm::NamedInstrProfRecord& record : *reader) {
    if (std::ranges::all_of(record.Counts, [](uint64_t count) { return count == 0; })) continue;
    profile.functions.push_back({record.Name.str(), record.Hash, std::move(record.Counts)});
  }
  if (reader->hasError()) throw unreadable(file, reader->getError());
  return profile;
}

bool is_newer_than_our_llvm(int major) { return major > LLVM_VERSION_MAJOR; }

void index_text_profile(const fs::path& text, const fs::path& output) {
  const auto reader = reader_of(text);
  const auto require = [&](llvm::Error error) {
    if (error) throw unreadable(text, std::move(error));
  };
  llvm::InstrProfWriter writer;
  require(writer.mergeProfileKind(reader->getProfileKind()));
  // The text is a merge's, so has no two records that could clash.
  for (llvm::NamedInstrProfRecord& record : *reader)
    writer.addRecord(std::move(record), llvm::consumeError);
  if (reader->hasError()) require(reader->getError());
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  require(writer.write(stream));
  write_file(output, bytes);
}

std::vector<std::string> read_build_ids(const fs::path& file) {
  const auto reader = reader_of(file);
  std::vector<llvm::object::BuildID> ids;
  if (llvm::Error error = reader->readBinaryIds(ids)) throw unreadable(file, std::move(error));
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
