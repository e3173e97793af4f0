#pragma once

#include "verdict/analysis.hpp"

namespace pgokit::verdict {

// The run's own findings, and one for each kind of thing that its samples show, however many
// configurations show it.
Findings findings_of(const Analysis& analysis);

}  // namespace pgokit::verdict
