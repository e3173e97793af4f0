// Guesses at the options behind which a project's programs hide.
#pragma once

#include "model/project.hpp"

namespace pgokit::init {

// The arguments that turn on each option of the build in `folder` that is off, and whose name has
// one of `words`, which are in lower case. It leaves alone those that `settings` name.
Command switches_for(const std::vector<std::string>& words, const BuildSettings& settings,
                     const fs::path& folder);

}  // namespace pgokit::init
