// Every kind of error. Scripts depend on their names, which have hyphens in place of underscores.
#pragma once

#include <string>
#include <vector>

namespace pgokit {

// clang-format off
#define PGOKIT_ERROR_CODES(X) \
  X(abandoned) \
  X(bad_command) \
  X(bad_config) \
  X(bad_database) \
  X(bad_manifest) \
  X(bad_profile) \
  X(bad_report) \
  X(bad_results) \
  X(bad_usage) \
  X(bolt_failed) \
  X(broken_install) \
  X(broken_variant) \
  X(build_failed) \
  X(cannot_bisect) \
  X(cannot_start) \
  X(changed_during_run) \
  X(check_failed) \
  X(checkout_failed) \
  X(compiler_bypassed) \
  X(config_exists) \
  X(counts_lost) \
  X(damaged_profile) \
  X(damaged_shard) \
  X(damaged_task) \
  X(disk_full) \
  X(file_error) \
  X(foreign_counts) \
  X(foreign_profile) \
  X(harness_has_no_cases) \
  X(incompatible_profile) \
  X(interrupted) \
  X(job_cancelled) \
  X(job_limit) \
  X(mismatched_shard) \
  X(missing_shard) \
  X(mixed_compilers) \
  X(newer_format) \
  X(no_bolt) \
  X(no_build_system) \
  X(no_compiler) \
  X(no_config) \
  X(no_configuration) \
  X(no_file) \
  X(no_port) \
  X(no_profdata) \
  X(no_profile) \
  X(no_profile_runtime) \
  X(no_program) \
  X(no_repository) \
  X(no_run) \
  X(no_slurm) \
  X(no_tool) \
  X(node_not_exclusive) \
  X(nothing_in_common) \
  X(nothing_to_build) \
  X(output_differs) \
  X(output_in_use) \
  X(output_missing) \
  X(partial_profile) \
  X(perf_failed) \
  X(program_not_found) \
  X(repeated_shard) \
  X(slurm_refused) \
  X(slurm_unreachable) \
  X(stale_profile) \
  X(step_not_applied) \
  X(supervisor_died) \
  X(system_error) \
  X(task_lost) \
  X(too_much_output) \
  X(unknown_revision) \
  X(unknown_variant) \
  X(unpack_failed) \
  X(unreadable_binary) \
  X(unreadable_profile) \
  X(unsupported_compiler) \
  X(unsupported_variant) \
  X(unusable_path) \
  X(weights_too_wide) \
  X(work_in_background) \
  X(workload_failed) \
  X(wrong_library)
// clang-format on

#define PGOKIT_ENUMERATOR(name) name,
enum class ErrorCode { PGOKIT_ERROR_CODES(PGOKIT_ENUMERATOR) };

// In the order of the enumerators.
const std::vector<std::string>& error_names();
const std::string& name_of(ErrorCode code);

}  // namespace pgokit
