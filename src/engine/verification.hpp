// Finishes a build, and checks that each part of its recipe took effect.
#pragma once

#include "builder/variant_build.hpp"
#include "engine/build.hpp"
#include "engine/toolchains.hpp"

namespace pgokit::engine {

// Measures how much of a profile was applied, but accepts any share.
Build verified(const Variant& variant, const builder::Built& built, const Project& project,
               const Toolchains& toolchains);

// Throws if too little of its profile was applied.
void require_fresh(const Build& build, const Project& project);

// One for each kind of thing that the user should know of them.
Findings findings_of(const std::vector<Build>& builds, const Toolchains& toolchains);

}  // namespace pgokit::engine
