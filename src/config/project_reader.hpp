#pragma once

#include <string>

#include "model/project.hpp"

namespace pgokit::config {

// Throws UsageError, with the file and line, at the first mistake.
Project load_project(const fs::path& file);

// Empty if the folder has no build file that we know.
std::string detect_build_system(const fs::path& source);

}  // namespace pgokit::config
