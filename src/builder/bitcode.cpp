#include "builder/bitcode.hpp"

#include <llvm/Bitstream/BitstreamReader.h>

#include <algorithm>

namespace pgokit::builder {

// The container format is the same in every version of LLVM, and no record has to be understood.
bool has_packed_text(std::string_view bitcode, std::string_view text) {
  constexpr unsigned magic_bits = 32;
  llvm::BitstreamCursor cursor{llvm::StringRef(bitcode)};
  if (!llvm::expectedToOptional(cursor.Read(magic_bits))) return true;
  llvm::BitstreamBlockInfo abbreviations;
  cursor.setBlockInfo(&abbreviations);

  llvm::SmallVector<uint64_t> values;
  while (!cursor.AtEndOfStream()) {
    const auto entry = llvm::expectedToOptional(cursor.advance());
    if (!entry || entry->Kind == llvm::BitstreamEntry::Error) return true;
    if (entry->Kind == llvm::BitstreamEntry::Record) {
      llvm::StringRef bytes;
      values.clear();
      if (!llvm::expectedToOptional(cursor.readRecord(entry->ID, values, &bytes))) return true;
      if (!std::ranges::search(values, text, {}, {}, [](char letter) {
             return uint64_t(letter);
           }).empty())
        return true;
    } else if (entry->Kind != llvm::BitstreamEntry::SubBlock) {
      continue;
    } else if (entry->ID == llvm::bitc::BLOCKINFO_BLOCK_ID) {
      auto read = llvm::expectedToOptional(cursor.ReadBlockInfoBlock()).value_or(std::nullopt);
      if (!read) return true;
      abbreviations = std::move(*read);
    } else if (llvm::errorToBool(cursor.EnterSubBlock(entry->ID))) {
      return true;
    }
  }
  return false;
}

}  // namespace pgokit::builder
