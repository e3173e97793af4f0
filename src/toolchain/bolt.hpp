// BOLT, which lays a linked program out again by a profile of its own. It serves every toolchain.
#pragma once

#include <optional>

#include "support/files.hpp"

namespace pgokit::toolchain {

// Nothing if llvm-bolt is not installed.
std::optional<fs::path> find_bolt();

// Each process of `output` will write a file into `counts`.
void bolt_instrument(const fs::path& program, const fs::path& counts, const fs::path& output);
void bolt_merge(const fs::path& counts, const fs::path& output);
// Fails if the profile is stale.
void bolt_optimise(const fs::path& program, const fs::path& profile, const fs::path& output);

}  // namespace pgokit::toolchain
