// Every run's raw samples, in SQLite. A run is stored whole or not at all. See docs/formats.md.
#pragma once

#include <optional>

#include "model/run.hpp"
#include "support/json.hpp"

namespace pgokit::store {

// Throws unless a run can be stored. For a project's comparison, also notes that one has begun.
void begin_run(const fs::path& database, RunKind kind);

// Whether no comparison of the project has begun since that run was stored.
bool is_latest_comparison(const fs::path& database, int64_t id);
// Whether one has, and has left no run.
bool has_unfinished_comparison(const fs::path& database, int64_t latest_id);

// Gives the run its id and its private words.
void save_run(const fs::path& database, Run& run);

// Without an id, the latest; a cross-validation only if there is nothing else.
Run load_run(const fs::path& database, std::optional<int64_t> id);

struct RunFilter {
  int most = 1;
  std::vector<RunKind> kinds;  // empty for any
  int64_t up_to = INT64_MAX;
};

// The latest first, without their measurements.
std::vector<Run> list_runs(const fs::path& database, const RunFilter& filter);

// What one version of pgokit derived from a run's samples, so that a history need not read them.
std::optional<Json> load_conclusion(const fs::path& database, int64_t id,
                                    const std::string& version);
void save_conclusion(const fs::path& database, int64_t id, const std::string& version,
                     const Json& conclusion);

}  // namespace pgokit::store
