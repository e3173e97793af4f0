#include "explain/function_times.hpp"

#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <cmath>

#include "explain/symbols.hpp"
#include "stats/estimate.hpp"
#include "support/text.hpp"

namespace pgokit::explain {

void FunctionTimes::add(Side side, size_t round, std::string_view report) {
  rounds_ = std::max(rounds_, round + 1);
  for (const std::string_view line : split(report, "\n")) {
    const auto fields = split(line, "\t");
    if (fields.size() != 3) continue;
    const auto nanoseconds = parse_number(llvm::StringRef(fields[0]).trim());
    if (!nanoseconds) continue;
    const std::string binary = llvm::StringRef(fields[1]).trim().str();
    const auto [mode, symbol] = llvm::StringRef(fields[2]).trim().split(' ');
    const bool is_address = symbol.starts_with("0x") || symbol.starts_with("0000");
    const std::string name = mode == "[k]" ? "the kernel"
                             : is_address  ? std::string(unnamed_code) + binary
                                           : function_of(symbol);
    Times& times = functions_[name];
    times.binary = mode == "[k]" ? "" : binary;
    times.seconds[side].resize(rounds_);
    times.seconds[side][round] += *nanoseconds / 1e9;
  }
}

namespace {

// Time that one side lacks altogether may only have no name there, or have one.
void doubt_missing_names(std::vector<FunctionChange>& changes) {
  Seconds more_unnamed{};
  for (const FunctionChange& each : changes) {
    if (each.name.starts_with(unnamed_code)) more_unnamed += each.after - each.before;
  }
  for (FunctionChange& each : changes) {
    if (std::min(each.before, each.after) > Seconds(0)) continue;
    const bool could_hide = more_unnamed / (each.before - each.after) > 0.5;
    if (could_hide || each.name.starts_with(unnamed_code)) each.is_sure = false;
  }
}

}  // namespace

std::vector<FunctionChange> FunctionTimes::changes() const {
  // Only the largest are shown, so their intervals must hold together.
  constexpr size_t family = 10;
  std::vector<FunctionChange> changes;
  for (auto [name, times] : functions_) {
    for (std::vector<double>& seconds : times.seconds) seconds.resize(rounds_);
    std::vector<double> gains;
    for (size_t round = 0; round < rounds_; ++round)
      gains.push_back(times.seconds[after][round] - times.seconds[before][round]);
    const auto typical = [](const auto& seconds) { return stats::trimmed_mean(seconds); };
    // A sample more or less is no change, however steady.
    stats::Estimate gain = typical(gains);
    gain.standard_error = std::max(
        gain.standard_error, 1.0 / samples_per_second / std::sqrt(static_cast<double>(rounds_)));
    changes.push_back({name, times.binary, Seconds(typical(times.seconds[before]).value),
                       Seconds(typical(times.seconds[after]).value),
                       stats::interval(gain, stats::Ending::planned, family).excludes(0)});
  }
  doubt_missing_names(changes);
  std::ranges::sort(changes, std::greater(), [](const FunctionChange& change) {
    return std::chrono::abs(change.after - change.before);
  });
  return changes;
}

}  // namespace pgokit::explain
