#pragma once

#include "profile/profile.hpp"

namespace pgokit::profile {

// Reads an indexed or text profile of any LLVM up to the linked one.
Profile read_llvm_profile(const fs::path& file);

// Whether the linked LLVM is too old to be sure of reading what that version writes.
bool is_newer_than_our_llvm(int major);
// Writes the linked LLVM's indexed format, which every later compiler reads too.
void index_text_profile(const fs::path& text, const fs::path& output);

// The build ids of the programs that it was counted in, as they are spelt in the file.
std::vector<std::string> read_build_ids(const fs::path& file);

// Moves out the records that were counted after inlining.
Profile take_context_sensitive(Profile& profile);

}  // namespace pgokit::profile
