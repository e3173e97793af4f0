// Proof that a run loaded its own variant's shared libraries, and not the system's or another
// variant's, from the dynamic loader's own log.
#pragma once

#include "runner/subject.hpp"

namespace pgokit::runner {

// The shared libraries at or below `path`.
std::vector<fs::path> shared_libraries(const fs::path& path);

// The environment that makes the loader log into the subject's folder.
Environment start_loader_log(const Subject& subject);

// Throws if the log shows another copy of one of the subject's libraries, or if its program is a
// library that was never loaded. Relative paths in the log start at `directory`.
void verify_loaded_libraries(const Subject& subject, const fs::path& directory,
                             const std::string& title);

}  // namespace pgokit::runner
