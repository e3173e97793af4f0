#include "report/differences.hpp"

namespace pgokit::report {

void add_differences(Output&, const Run&) {}

}  // namespace pgokit::report
