// Cost beside time: CPU time, memory, throughput, counters, and what the workload reports.
#pragma once

#include "verdict/analysis.hpp"

namespace pgokit::verdict {

inline constexpr const char* cpu_metric = "CPU time";
inline constexpr const char* memory_metric = "peak memory";
inline constexpr const char* throughput_metric = "throughput";

// The medians of a series' steady solo runs.
std::vector<Metric> typical_metrics(const Measurement& measurement, const Series& series);

// Fills in the comparison's metrics and phase.
void compare_metrics(const Measurement& measurement, const Series& baseline, const Series& variant,
                     size_t family, Comparison& comparison);

}  // namespace pgokit::verdict
