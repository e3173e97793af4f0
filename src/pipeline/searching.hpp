#pragma once

#include "pipeline/forge.hpp"
#include "search/search.hpp"

namespace pgokit::pipeline {

// Searches with real builds. `measuring` is the part of --budget that its races may use.
search::SearchResult search_variants(const Session& session, Forge& forge,
                                     std::optional<Seconds> measuring);

}  // namespace pgokit::pipeline
