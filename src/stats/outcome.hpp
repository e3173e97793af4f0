// What an interval of speed-ups means, and when there is no need to measure further.
#pragma once

#include "stats/estimate.hpp"

namespace pgokit::stats {

enum class Outcome { faster, slower, equivalent, inconclusive };

const char* name_of(Outcome outcome);

// Equivalent: surely within `min_effect` of 1. Faster or slower: surely on that side of 1, and
// estimated to be beyond `min_effect`.
Outcome classify(const Interval& speedup, double min_effect);

// Whether the outcome is known, with a figure precise enough to quote, even for an early ending.
bool is_settled(const Estimate& log_speedup, size_t family, double min_effect);

}  // namespace pgokit::stats
