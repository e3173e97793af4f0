// Every kind of finding. Scripts and stored runs depend on their names, which have hyphens in place
// of underscores.
#pragma once

#include "support/error_code.hpp"

namespace pgokit {

// clang-format off
#define PGOKIT_FINDING_CODES(X) \
  X(another_cause) \
  X(bitcode_in_library) \
  X(budget_exceeded) \
  X(builds_skipped) \
  X(c_not_optimised) \
  X(candidate_failed) \
  X(candidate_too_costly) \
  X(continuous_counters) \
  X(different_machines) \
  X(drift) \
  X(failed_runs) \
  X(failed_when_watched) \
  X(fixed_time) \
  X(foreign_counts_ignored) \
  X(gain_on_good_side) \
  X(gate_shut) \
  X(held) \
  X(layout_luck) \
  X(layout_unchecked) \
  X(less_portable) \
  X(metric_moved) \
  X(mixed_cpus) \
  X(never_settles) \
  X(no_single_commit) \
  X(no_symbols) \
  X(not_held_out) \
  X(not_linear) \
  X(not_optimised) \
  X(not_repaired) \
  X(not_separable) \
  X(other_compiler) \
  X(output_not_compared) \
  X(overlap_not_used) \
  X(pairwise_timing) \
  X(pairwise_training) \
  X(partial_benchmark) \
  X(partial_training) \
  X(partly_stale) \
  X(perf_missing) \
  X(perf_not_permitted) \
  X(phase) \
  X(placeholder_workload) \
  X(processes_stopped) \
  X(repaired) \
  X(search_cut_short) \
  X(search_on_mixed_cpus) \
  X(smaller_training_set) \
  X(step_not_shown) \
  X(stored_choice) \
  X(superseded) \
  X(unmatched) \
  X(unmeasured) \
  X(unpaired) \
  X(untrained_code) \
  X(wide_spread) \
  X(winner_not_kept)
// clang-format on

// `unknown` stands for a code that a later pgokit stored.
enum class FindingCode { PGOKIT_FINDING_CODES(PGOKIT_ENUMERATOR) unknown };

// In the order of the enumerators.
const std::vector<std::string>& finding_names();
const std::string& name_of(FindingCode code);
FindingCode finding_named(const std::string& name);

}  // namespace pgokit
