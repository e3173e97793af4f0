// Guesses at how a project is built, for `pgo init` and for `pgo doctor` before it.
#pragma once

#include "model/project.hpp"

namespace pgokit::init {

// The build systems to try on the project in `top`, the likeliest first.
std::vector<std::string> likely_systems(const fs::path& top);

// The arguments that turn on each option of the build in `folder` that is off, and whose name has
// one of `words`, which are in lower case. It leaves alone those that `settings` name.
Command switches_for(const std::vector<std::string>& words, const BuildSettings& settings,
                     const fs::path& folder);

}  // namespace pgokit::init
