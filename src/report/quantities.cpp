#include "report/quantities.hpp"

#include <fmt/core.h>

#include <cmath>

namespace pgokit::report {
namespace {

std::string three_digits(double value) {
  const double size = std::abs(value);
  return fmt::format("{:.{}f}", value, size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2);
}

}  // namespace

std::string format_time(double seconds) {
  for (const char* unit : {"s", "ms", "µs"}) {
    if (std::abs(seconds) >= 0.9995) return three_digits(seconds) + " " + unit;
    seconds *= 1000;
  }
  return three_digits(seconds) + " ns";
}

std::string format_quantity(double value, const std::string& unit) {
  if (unit == "s") return format_time(value);
  std::string prefix;
  for (const char* next : {"k", "M", "G", "T"}) {
    if (std::abs(value) < 999.5) break;
    value /= 1000;
    prefix = next;
  }
  const std::string number = fmt::format("{:.3g}", value);
  if (unit == "B" || unit == "B/s") return number + " " + prefix + unit;
  return number + prefix + (unit.empty() ? "" : " " + unit);
}

std::string format_exactly(double value) { return fmt::format("{}", value); }

std::string format_share(double share) {
  // Rounding must not turn "nearly" into "all" or "none".
  if (share > 0.999 && share < 1) return "99.9%";
  return fmt::format("{:.1f}%", share > 0 ? std::max(100 * share, 0.1) : 0.0);
}

std::string format_speedup(double speedup) { return fmt::format("{:.3f}×", speedup); }

std::string format_interval(const stats::Interval& speedup) {
  if (speedup.high > 1000 * speedup.value) return format_speedup(speedup.value) + " (too few runs)";
  return fmt::format("{} ({:.3f} to {:.3f})", format_speedup(speedup.value), speedup.low,
                     speedup.high);
}

}  // namespace pgokit::report
