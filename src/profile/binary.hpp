// What an ELF file's sections and symbols tell of how it was built.
#pragma once

#include <optional>
#include <string>

#include "model/results.hpp"
#include "support/files.hpp"

namespace pgokit::profile {

// Nothing if the file is not ELF.
std::optional<BinaryTraits> inspect_binary(const fs::path& file);

}  // namespace pgokit::profile
