#include "bench/result_file.hpp"

#include <fmt/core.h>

#include "support/limits.hpp"

namespace pgokit::bench {

UsageError unreadable_results(const fs::path& file, const std::string& reason) {
  return {ErrorCode::bad_results, "cannot read " + file.string() + ": " + reason,
          "Give the UTF-8 JSON from hyperfine --export-json or Google Benchmark's --benchmark_out, "
          "or criterion's target/criterion folder. If its numbers are in a locale's spelling, run "
          "the benchmark with LC_ALL=C. Split what is past a limit."};
}

Timings checked(Timings timings, const fs::path& file) {
  for (const Seconds time : timings.times) {
    if (time.count() >= 0 && time < std::chrono::days(limit::days)) continue;
    throw unreadable_results(
        file, fmt::format("{} has the impossible time {} s", timings.name, time.count()));
  }
  if (timings.metrics.size() > limit::metrics) {
    throw unreadable_results(file, fmt::format("{} has more than the limit of {} counters",
                                               timings.name, limit::metrics));
  }
  return timings;
}

}  // namespace pgokit::bench
