#pragma once

#include <variant>

#include "model/results.hpp"

namespace pgokit::commands {

using Inspection = std::variant<ProfileInspection, ProfileDifference, BinaryTraits>;

// `pgo inspect`: a binary, a profile, or two profiles. A folder or manifest stands for its profile.
Inspection inspect(const std::vector<fs::path>& files);

}  // namespace pgokit::commands
