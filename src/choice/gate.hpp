// A gate passes only if the build that a run judged is what pgo-build makes now.
#pragma once

#include "choice/catalog.hpp"
#include "model/run.hpp"

namespace pgokit::choice {

// A digest of the source, pgo.toml and compiler, which holds in any checkout. Empty if it cannot be
// taken.
std::string state_of(const Project& project, const engine::Toolchains& toolchains);

// For a run whose verdict is to ship `variant`. `state` is the project's as it is now. Nothing if
// the gate is open.
std::optional<std::string> why_gate_is_shut(const Run& run, const std::string& variant,
                                            const std::string& state, const Project& project,
                                            const engine::Toolchains& toolchains);

}  // namespace pgokit::choice
