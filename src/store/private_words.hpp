// What a published report must not say. A run keeps those that it mentions, since its report may be
// made by another user, on another machine or in another step of a CI job.
#pragma once

#include <string_view>

#include "model/run.hpp"

namespace pgokit::store {

// The home folder, the user's and host's names, and the environment's values.
std::vector<PrivateWord> private_words_here();

// Its folder, and the values in its workloads' `env`.
std::vector<PrivateWord> private_words_of(const Project& project);

// Those that name the compiler are what a report is about.
bool is_public_variable(std::string_view name);

}  // namespace pgokit::store
