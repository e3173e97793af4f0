// A farm may time configurations on different CPU models. Each comparison is paired on one machine,
// but a gain on one model says little of another, so what pools them has to say so.
#pragma once

#include "verdict/analysis.hpp"

namespace pgokit::verdict {

std::vector<Processor> processors_of(const Analysis& analysis, size_t contenders);

// " on MODEL" if the run has several, for the name of something that must keep to one.
std::string processor_suffix(const Analysis& analysis, const Measurement& measurement);

// A CPU model on which the variant is slower on the whole, if there is one.
std::optional<std::string> slower_processor(const Analysis& analysis, const std::string& variant);

Findings processor_findings(const Analysis& analysis);

}  // namespace pgokit::verdict
