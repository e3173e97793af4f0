#pragma once

#include "model/project.hpp"

namespace pgokit::config {

// Throws UsageError, with the file and line, at the first mistake.
Project load_project(const fs::path& file);

}  // namespace pgokit::config
