#pragma once

#include "model/run.hpp"
#include "report/output.hpp"

namespace pgokit::report {

// How the variants' builds differ, and what each needs of a machine.
void add_differences(Output& output, const Run& run);

}  // namespace pgokit::report
