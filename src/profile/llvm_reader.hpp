#pragma once

#include "profile/profile.hpp"

namespace pgokit::profile {

// Reads an indexed or text profile of any LLVM up to the linked one.
Profile read_llvm_profile(const fs::path& file);

// The build ids of the programs that it was counted in, as they are spelt in the file.
std::vector<std::string> read_build_ids(const fs::path& file);

// Moves out the records that were counted after inlining.
Profile take_context_sensitive(Profile& profile);

}  // namespace pgokit::profile
