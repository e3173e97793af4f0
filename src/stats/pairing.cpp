#include "stats/pairing.hpp"

#include <cmath>

#include "stats/trend.hpp"
#include "support/collections.hpp"

namespace pgokit::stats {
namespace {

std::vector<double> times_of(const std::vector<const Sample*>& samples, Method method) {
  return map_to_vector(samples, [&](const Sample* sample) { return time_of(*sample, method); });
}

Estimate log_time(const Series& series) {
  return trimmed_mean(map_to_vector(steady_times(series, Method::unpaired),
                                    [](double time) { return std::log(time); }));
}

}  // namespace

double time_of(const Sample& sample, Method method) {
  constexpr Seconds shortest{1e-15};  // keeps logarithms finite
  Seconds time = sample.wall;
  if (method == Method::shared_cpu) time = sample.cpu;
  if (method == Method::self_timed) time = sample.reported.value_or(sample.wall);
  return std::max(time, shortest).count();
}

Method method_for(const Measurement& measurement, const Series& series) {
  const bool left_out = measurement.method == Method::shared_cpu &&
                        find_by(series.samples, &Sample::mode, Mode::shared) == nullptr;
  return left_out ? Method::solo_wall : measurement.method;
}

std::vector<const Sample*> steady_samples(const Series& series, Method method) {
  const Mode mode = method == Method::shared_cpu ? Mode::shared : Mode::solo;
  std::vector<const Sample*> samples;
  for (const Sample& sample : series.samples) {
    if (sample.mode == mode) samples.push_back(&sample);
  }
  samples.erase(samples.begin(), samples.begin() + leading_cold_runs(times_of(samples, method)));
  return samples;
}

std::vector<double> steady_times(const Series& series, Method method) {
  return times_of(steady_samples(series, method), method);
}

std::vector<Pair> pairs_of(const Series& baseline, const Series& variant, Method method) {
  const auto firsts = steady_samples(baseline, method);
  auto first = firsts.begin();
  std::vector<Pair> pairs;
  for (const Sample* second : steady_samples(variant, method)) {
    while (first != firsts.end() && (*first)->round < second->round) ++first;
    if (first != firsts.end() && (*first)->round == second->round)
      pairs.push_back({*first, second});
  }
  return pairs;
}

Estimate log_speedup(const Series& baseline, const Series& variant, Method method) {
  if (method == Method::unpaired) {
    return weighted_sum({log_time(baseline), log_time(variant)}, {1, -1});
  }
  return trimmed_mean(map_to_vector(pairs_of(baseline, variant, method), [&](const Pair& pair) {
    return std::log(time_of(*pair.baseline, method) / time_of(*pair.variant, method));
  }));
}

}  // namespace pgokit::stats
