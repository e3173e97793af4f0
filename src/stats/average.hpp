// What a speed-up's trimming leaves out: runs that are rare, but so slow that they undo the gain.
//
// The test is Student's, on the paired differences of the times themselves. However large one
// difference is, it adds as much to the standard error as to the mean, so a machine's odd stall
// cannot pass for the variant's fault. That takes several, and nearly all on one side.
#pragma once

#include "model/run.hpp"
#include "stats/estimate.hpp"

namespace pgokit::stats {

// A self-timed run's time is its median iteration, so this metric keeps what that leaves out.
inline constexpr const char* mean_iteration_metric = "mean iteration";

// The share of the baseline's mean time that the variant saves. Below 0, it is slower.
Estimate average_saving(const Series& baseline, const Series& variant, Method method);

// Surely so, and by more than `log_speedup` shows.
bool is_slower_on_average(const Estimate& saving, const Estimate& log_speedup, Ending ending,
                          size_t family, double min_effect);

// By much, and not because of a single run.
bool may_be_slower_on_average(const Estimate& saving);

// As `is_settled`, but not while the mean contradicts the speed-up without being sure.
bool is_settled(const Series& baseline, const Series& variant, Method method, size_t family,
                double min_effect);

}  // namespace pgokit::stats
