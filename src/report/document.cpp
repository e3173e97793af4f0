#include "report/document.hpp"

#include <algorithm>

namespace pgokit::report {

bool Table::is_numeric(size_t column) const {
  return column > 0 && std::ranges::all_of(rows, [&](const Row& row) {
           return row[column].empty() || row[column].find_first_of("0123456789+-") == 0;
         });
}

}  // namespace pgokit::report
