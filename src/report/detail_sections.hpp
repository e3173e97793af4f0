// The parts of a run's report that explain its figures.
#pragma once

#include "report/document.hpp"
#include "verdict/analysis.hpp"

namespace pgokit::report {

// What each step of the recipe gives, and each opt-in.
Document attribution_sections(const verdict::Analysis& analysis);
// Times, costs and coverage.
Document table_sections(const verdict::Analysis& analysis, bool are_details);
Section sweep_section(const verdict::Sweep& sweep);
// All in one section.
Section sweeps_section(const std::vector<verdict::Sweep>& sweeps);
Section search_section(const Run& run);
List training_and_timing(const verdict::Analysis& analysis);
Section method_section(const verdict::Analysis& analysis);
Section time_section(const Run& run);

// The command that makes the run again, if one made it.
Document reproduction(const Run& run);
// The differences, the search, the method and where the time went, all folded.
Document background_sections(const verdict::Analysis& analysis);

}  // namespace pgokit::report
