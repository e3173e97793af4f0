#pragma once

#include "profile/profile.hpp"

namespace pgokit::profile {

// Reads an indexed or text profile of any LLVM up to the linked one.
Profile read_llvm_profile(const fs::path& file);

}  // namespace pgokit::profile
