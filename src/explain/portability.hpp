// What a build needs of a machine, in words, and whether that is more than another needs.
#pragma once

#include "model/build_facts.hpp"

namespace pgokit::explain {

// The reason for a level that the loader enforces.
inline constexpr const char* marked_by_linker = "the linker marked it so";

// From a symbol version such as GLIBC_2.34. Those of other libraries change nothing.
void add_symbol_version(Requirements& needs, std::string_view version);

// The level that code may use, from a compiler's list of macros or rustc's list of features.
int level_of_features(std::string_view features);

// "x86-64-v3"
std::string level_name(int level);

// Each such as "glibc 2.36 instead of 2.34". Empty if `build` runs wherever `baseline` does, or if
// nothing is known of the baseline.
std::vector<std::string> further_needs(const BuildFacts& baseline, const BuildFacts& build);

}  // namespace pgokit::explain
