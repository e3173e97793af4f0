// How a series of times, in the order measured, changes as it goes.
#pragma once

#include <cstddef>
#include <vector>

namespace pgokit::stats {

// How many leading runs are far slower than the rest, and so were still warming up.
size_t leading_cold_runs(const std::vector<double>& times);

enum class Trend { steady, drifts, never_settles };

Trend trend_of(const std::vector<double>& times);

}  // namespace pgokit::stats
