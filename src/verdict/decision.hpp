#pragma once

#include "verdict/analysis.hpp"

namespace pgokit::verdict {

// Sets the chosen variant, the verdict and its reason from the comparisons.
void decide(Analysis& analysis);

}  // namespace pgokit::verdict
