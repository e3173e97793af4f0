#pragma once

#include "report/document.hpp"
#include "verdict/analysis.hpp"

namespace pgokit::report {

// One screen, with the rest folded. As Markdown it fits in the notes of a GitHub release.
Document release_notes(const verdict::Analysis& analysis);

}  // namespace pgokit::report
