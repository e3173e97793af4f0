#include "stats/average.hpp"

#include <cmath>

#include "stats/outcome.hpp"
#include "stats/pairing.hpp"
#include "support/collections.hpp"

namespace pgokit::stats {
namespace {

constexpr double large_loss = 0.05;

double mean_time_of(const Sample& sample, Method method) {
  const Metric* mean = find_by(sample.metrics, &Metric::name, mean_iteration_metric);
  return method == Method::self_timed && mean != nullptr ? mean->value : time_of(sample, method);
}

}  // namespace

Estimate average_saving(const Series& baseline, const Series& variant, Method method) {
  double total = 0;
  std::vector<double> savings;
  for (const Pair& pair : pairs_of(baseline, variant, method)) {
    const double before = mean_time_of(*pair.baseline, method);
    total += before;
    savings.push_back(before - mean_time_of(*pair.variant, method));
  }
  if (total <= 0) return {};
  for (double& saving : savings) saving *= static_cast<double>(savings.size()) / total;
  return plain_mean(savings);
}

bool is_slower_on_average(const Estimate& saving, const Estimate& log_speedup, Ending ending,
                          size_t family, double min_effect) {
  // This is a second chance to call a variant slower, so it gets a small share of the errors.
  constexpr size_t strictness = 4;
  const double usual_saving = -std::expm1(-log_speedup.value);
  return saving.value < std::min(usual_saving, 0.0) - min_effect &&
         interval(saving, ending, strictness * family).high < 0;
}

bool may_be_slower_on_average(const Estimate& saving) {
  return saving.value < -std::max(large_loss, 1.1 * saving.standard_error);
}

bool is_settled(const Series& baseline, const Series& variant, Method method, size_t family,
                double min_effect) {
  const Estimate usual = log_speedup(baseline, variant, method);
  if (!is_settled(usual, family, min_effect)) return false;
  if (usual.value < -min_effect) return true;
  const Estimate saving = average_saving(baseline, variant, method);
  return saving.value >= (usual.value > min_effect ? 0 : -large_loss) ||
         is_slower_on_average(saving, usual, Ending::early, family, min_effect);
}

}  // namespace pgokit::stats
