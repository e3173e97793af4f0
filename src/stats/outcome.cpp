#include "stats/outcome.hpp"

#include <algorithm>
#include <cmath>

namespace pgokit::stats {

const char* name_of(Outcome outcome) {
  switch (outcome) {
    case Outcome::faster:
      return "faster";
    case Outcome::slower:
      return "slower";
    case Outcome::equivalent:
      return "equivalent";
    case Outcome::inconclusive:
      break;
  }
  return "inconclusive";
}

Outcome classify(const Interval& speedup, double min_effect) {
  const double gain = 1 + min_effect;
  if (speedup.low >= 1 / gain && speedup.high <= gain) return Outcome::equivalent;
  if (speedup.low > 1 && speedup.value >= gain) return Outcome::faster;
  if (speedup.high < 1 && speedup.value <= 1 / gain) return Outcome::slower;
  return Outcome::inconclusive;
}

bool is_settled(const Estimate& log_speedup, size_t family, double min_effect) {
  // Fewer samples can miss a noisy machine's bursts altogether and look more precise than they are.
  constexpr size_t fewest_samples = 12;
  if (log_speedup.count < fewest_samples) return false;
  const Interval logs = interval(log_speedup, Ending::early, family);
  const double precise_enough = std::max(min_effect / 2, std::abs(logs.value) / 5);
  return logs.high - logs.value <= precise_enough &&
         classify(as_ratio(logs), min_effect) != Outcome::inconclusive;
}

}  // namespace pgokit::stats
