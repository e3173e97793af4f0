// Every run's raw samples, in SQLite. A run is stored whole or not at all. See docs/formats.md.
#pragma once

#include <optional>

#include "model/run.hpp"

namespace pgokit::store {

// Gives the run its id.
void save_run(const fs::path& database, Run& run);

// Without an id, the latest.
Run load_run(const fs::path& database, std::optional<int64_t> id);

// The latest first.
std::vector<int64_t> run_ids(const fs::path& database, int most);

}  // namespace pgokit::store
