#include "bench/background.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pgokit::bench {
namespace {

// A helper that ends on seeing its parent go takes a moment to do so.
Seconds time_for_helpers_to_end(Seconds wall) {
  return std::max(std::clamp(wall, Seconds(0.005), Seconds(0.025)), wall / 20);
}

}  // namespace

void BackgroundCheck::add(const Configuration& configuration, const runner::Subject& subject,
                          const process::Result& result) {
  ++runs_;
  // A process that sits idle may be waiting for a disk or a network, which is work too.
  if (!result.left_strays && result.background <= time_for_helpers_to_end(result.wall)) return;
  ++outlived_runs_;
  // A speed-up leaves out the fastest fifth of the runs anyway.
  if (outlived_runs_ < 2 || outlived_runs_ * 5 <= runs_) return;
  throw Failure(
      ErrorCode::work_in_background,
      fmt::format("{} ({}) ends while processes that it started are still running, so it cannot be "
                  "timed: it took {:.3g} s, and they {} {:.3g} s later",
                  configuration.name, subject.name, result.wall.count(),
                  result.left_strays ? "were stopped" : "ended", result.background.count()),
      "Make the command wait for them, as with `wait` in a script, or start them in its set-up. In "
      "sh, `&>` puts a command in the background.");
}

}  // namespace pgokit::bench
