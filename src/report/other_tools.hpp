// A run as other tools would have written it, or will read it.
#pragma once

#include "support/json.hpp"
#include "verdict/analysis.hpp"

namespace pgokit::report {

// As `hyperfine --export-json`.
Json hyperfine_json(const verdict::Analysis& analysis);

// For github-action-benchmark's `tool: customSmallerIsBetter`.
Json action_benchmark_json(const verdict::Analysis& analysis);

}  // namespace pgokit::report
