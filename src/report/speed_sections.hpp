// The parts of a run's report that say how fast each variant is.
#pragma once

#include "report/document.hpp"
#include "verdict/analysis.hpp"

namespace pgokit::report {

// The others show what a step of the chosen recipe gives, or an opt-in, and have tables of their
// own.
bool is_headline(const verdict::Analysis& analysis, const std::string& name);

// The chosen variant or, where that is the baseline, its best rival. Empty if it has none.
std::string featured_variant(const verdict::Analysis& analysis);

verdict::Results in_order(const verdict::Analysis& analysis);
// Those that are surely slower, then by speed-up, so that a list which is cut short flatters
// nothing.
verdict::Results worst_first(const verdict::Analysis& analysis, const std::string& variant);

std::string label_of(const verdict::Analysis& analysis, const verdict::ConfigurationResult& result);
std::string title_of(const verdict::Analysis& analysis);
// Empty where nothing is compared.
std::string headline_of(const verdict::Analysis& analysis);

Section verdict_section(const verdict::Analysis& analysis);
// The same, under the headline.
Section headline_section(const verdict::Analysis& analysis);
Table comparison_table(const verdict::Analysis& analysis, const verdict::Results& results);
Section processor_section(const verdict::Analysis& analysis);

}  // namespace pgokit::report
