// The search, with real builds.
#pragma once

#include "engine/engine.hpp"
#include "engine/faults.hpp"
#include "search/search.hpp"

namespace pgokit::search {

// `measuring` is the part of --budget that its races may use. Candidates that crash or give other
// output are added to `faults`, also if it throws. It throws if plain PGO fails and nothing wins.
SearchResult search_with(engine::Engine& engine, std::optional<Seconds> measuring,
                         std::vector<engine::Fault>& faults);

}  // namespace pgokit::search
