#include "profile/weights.hpp"

#include <algorithm>
#include <cmath>

#include "support/collections.hpp"
#include "support/error.hpp"

namespace pgokit::profile {

std::vector<uint64_t> multipliers(const std::vector<Weighed>& profiles, bool normalize) {
  std::vector<double> exact = map_to_vector(profiles, [&](const Weighed& profile) {
    return normalize ? profile.weight / static_cast<double>(profile.count) : profile.weight;
  });
  const double least = std::ranges::min(exact);
  double scale = 1;
  const auto rounds_well = [&](double factor) {
    const double scaled = scale * factor / least;
    return std::abs(std::round(scaled) / scaled - 1) <= 0.02;
  };
  while (!std::ranges::all_of(exact, rounds_well)) ++scale;

  double total = 0;
  for (size_t index = 0; index < exact.size(); ++index) {
    exact[index] = std::round(scale * exact[index] / least);
    total += exact[index] * static_cast<double>(profiles[index].count);
  }
  if (total > 0x1p62) {
    throw UsageError(ErrorCode::weights_too_wide,
                     "with these weights the merged counts would overflow",
                     "Bring the workloads' weights closer together.");
  }
  return map_to_vector(exact, [](double factor) { return static_cast<uint64_t>(factor); });
}

}  // namespace pgokit::profile
