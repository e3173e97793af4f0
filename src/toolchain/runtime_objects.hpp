// The two small objects that pgokit links into a user's binaries, from the sources in runtime/.
#pragma once

#include "model/recipe.hpp"
#include "toolchain/compilers.hpp"

namespace pgokit::toolchain {

// The environment that sends an instrumented program's counts to `folder`, or nowhere.
Environment counts_to(const fs::path& folder);
Environment discard_counts();

// Compiles what `recipe` needs into `folder`, and gives the flags that link it. An instrumented
// program whose environment was cleared writes its counts to `fallback`.
std::vector<std::string> build_runtime_objects(const Compilers& compilers, const Recipe& recipe,
                                               const fs::path& folder, const fs::path& fallback);

}  // namespace pgokit::toolchain
