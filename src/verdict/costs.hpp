// Whether a build takes more memory or room than max_memory and max_size allow.
#pragma once

#include <optional>

#include "model/run.hpp"

namespace pgokit::verdict {

// The median of its runs' peaks.
int64_t usual_peak(const Series& series);

// Each gives the rest of a sentence that starts with the build's name, if it is beyond the limit.
std::optional<std::string> excess_of_size(const CostLimits& limits, const VariantRecord& baseline,
                                          const VariantRecord& variant);
std::optional<std::string> excess_of_memory(const CostLimits& limits, int64_t baseline_peak,
                                            int64_t peak, const std::string& configuration);

// The first of either, in a run that has limits.
std::optional<std::string> excess_in(const Run& run, const VariantRecord& variant);

}  // namespace pgokit::verdict
