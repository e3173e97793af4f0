#pragma once

#include "commands/judging.hpp"

namespace pgokit::commands {

// `pgo run`: train, search, compare on held-out input, decide, and write profiles/ once.
GatedRun run(const Options& options, Progress& progress);

// Whether it would search.
bool searches(const Project& project, const Options& options);

}  // namespace pgokit::commands
