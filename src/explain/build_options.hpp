#pragma once

#include <map>

#include "model/project.hpp"

namespace pgokit::explain {

// The options in force in a build folder, defaults included: CMake's cache or Meson's options. For
// other build systems, only the arguments.
std::map<std::string, std::string> build_options(const BuildSettings& settings,
                                                 const fs::path& folder);

}  // namespace pgokit::explain
