// What recipes are called. A name is only for people: two recipes can have the same one.
#pragma once

#include "recipe/recipe.hpp"

namespace pgokit {

inline constexpr const char* release_variant = "release";
inline constexpr const char* instrumented_variant = "instrumented";
inline constexpr const char* pgo_variant = "pgo";

// Those that a user can name before any search, the simplest first. `instrumented` is not one.
const std::vector<Variant>& built_in_variants();
const Variant* built_in_variant(const std::string& name);

// After its steps, such as "cspgo-lto+o3+inline".
std::string name_of(const Recipe& recipe);

// A stored name of a configuration may have had private text taken out. It then ends with this.
std::string configuration_tag(const std::string& name);
bool is_name_of(const std::string& stored, const std::string& configuration);
bool has_name_of(const std::vector<std::string>& stored, const std::string& configuration);

// The steps as manifests, shards and reports spell them, such as "pgo", "lto" and "inline".
std::vector<std::string> step_names(const Recipe& recipe);
Recipe recipe_with_steps(const std::vector<std::string>& names);

}  // namespace pgokit
