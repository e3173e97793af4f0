#pragma once

#include "report/document.hpp"
#include "verdict/analysis.hpp"

namespace pgokit::report {

// The header, then a record for each variant of each configuration.
std::vector<Row> run_records(const verdict::Analysis& analysis);

// A spreadsheet takes no field for a formula.
std::string render_csv(const std::vector<Row>& records);

}  // namespace pgokit::report
