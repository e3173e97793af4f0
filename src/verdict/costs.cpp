#include "verdict/costs.hpp"

#include <fmt/core.h>

#include "stats/summary.hpp"
#include "support/collections.hpp"

namespace pgokit::verdict {
namespace {

// The ratio, if it is too high. A baseline of 0 is unknown.
std::optional<double> excess(const CostLimit& limit, int64_t before, int64_t after) {
  if (limit.ratio == 0 || before == 0 || after - before < limit.least_bytes) return std::nullopt;
  const double ratio = static_cast<double>(after) / static_cast<double>(before);
  return ratio > limit.ratio ? std::optional(ratio) : std::nullopt;
}

}  // namespace

int64_t usual_peak(const Series& series) {
  return static_cast<int64_t>(stats::median(map_to_vector(
      series.samples, [](const Sample& each) { return static_cast<double>(each.peak_bytes); })));
}

std::optional<std::string> excess_of_size(const CostLimits& limits, const VariantRecord& baseline,
                                          const VariantRecord& variant) {
  const auto ratio = excess(limits.size, baseline.bytes + baseline.library_bytes,
                            variant.bytes + variant.library_bytes);
  if (!ratio) return std::nullopt;
  return fmt::format("is {:.2f} times as large, and max_size in [bench] is {:g}", *ratio,
                     limits.size.ratio);
}

std::optional<std::string> excess_of_memory(const CostLimits& limits, int64_t baseline_peak,
                                            int64_t peak, const std::string& configuration) {
  const auto ratio = excess(limits.memory, baseline_peak, peak);
  if (!ratio) return std::nullopt;
  return fmt::format("takes {:.2f} times the memory on {}, and max_memory in [bench] is {:g}",
                     *ratio, configuration, limits.memory.ratio);
}

std::optional<std::string> excess_in(const Run& run, const VariantRecord& variant) {
  const VariantRecord& baseline = run.variants.front();
  for (const Measurement& measurement : run.measurements) {
    const Series* before = find_by(measurement.series, &Series::variant, baseline.name);
    const Series* after = find_by(measurement.series, &Series::variant, variant.name);
    if (before == nullptr || after == nullptr) continue;
    if (auto memory = excess_of_memory(run.limits, usual_peak(*before), usual_peak(*after),
                                       measurement.configuration))
      return memory;
  }
  return excess_of_size(run.limits, baseline, variant);
}

}  // namespace pgokit::verdict
