// From the stored samples of two variants to the pairs that compare them.
#pragma once

#include <functional>
#include <vector>

#include "model/run.hpp"
#include "stats/estimate.hpp"

namespace pgokit::stats {

// The time that `method` judges a sample by, in seconds.
double time_of(const Sample& sample, Method method);

// The measurement's method, unless this series took no part in shared rounds.
Method method_for(const Measurement& measurement, const Series& series);

// The samples that `method` uses, without warm-up runs, planned or not.
std::vector<const Sample*> steady_samples(const Series& series, Method method);
std::vector<double> steady_times(const Series& series, Method method);

struct Pair {
  const Sample* baseline;
  const Sample* variant;
};

std::vector<Pair> pairs_of(const Series& baseline, const Series& variant, Method method);

// The log of baseline time over variant time.
Estimate log_speedup(const Series& baseline, const Series& variant, Method method);

}  // namespace pgokit::stats
