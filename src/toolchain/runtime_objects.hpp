// The small objects that pgokit links into a user's binaries, from the sources in runtime/.
#pragma once

#include "model/flags.hpp"
#include "recipe/recipe.hpp"
#include "toolchain/compilers.hpp"

namespace pgokit::toolchain {

// The environment that sends an instrumented program's counts to `folder`, or nowhere.
Environment counts_to(const fs::path& folder);
Environment discard_counts();

// Compiles what `recipe` needs into `folder`, and gives the flags that link it. An instrumented
// program whose environment was cleared writes its counts to `fallback`.
std::vector<std::string> build_runtime_objects(const Compilers& compilers, const Recipe& recipe,
                                               const fs::path& folder, const fs::path& fallback);

// For one of these objects, without its -o, so that it can be made again for another target.
Command command_that_made(const fs::path& object);

// Compiles the object that moves the code of a recipe with a layout seed, if it is linked first.
fs::path build_padding(const Compilers& compilers, const Recipe& recipe, const fs::path& folder);

}  // namespace pgokit::toolchain
