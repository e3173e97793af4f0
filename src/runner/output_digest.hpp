#pragma once

#include <string>
#include <vector>

#include "support/digest.hpp"

namespace pgokit::runner {

// Adds a file's contents, with each of `paths` standing for any other. It needs little memory,
// whatever the file's size.
void add_output(Digest& digest, const fs::path& file, std::vector<std::string> paths);

}  // namespace pgokit::runner
