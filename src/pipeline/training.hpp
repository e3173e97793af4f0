#pragma once

#include "pipeline/forge.hpp"

namespace pgokit::pipeline {

// Stores the plain profile, and those that `chosen`, --variants and the user's optimised variants
// need.
TrainResult store_profiles(const Session& session, Forge& forge, const Candidate& chosen);

// The choice that stands without a search: the one variant that --variants names, or the stored
// one.
Candidate standing_choice(const Session& session);

// `pgo train`.
TrainResult train(const Session& session);

}  // namespace pgokit::pipeline
