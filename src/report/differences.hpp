#pragma once

#include "model/explanation.hpp"
#include "report/output.hpp"

namespace pgokit::report {

// How the variants' builds differ, and what each needs of a machine.
void add_differences(Output& output, const Run& run);

// "x86-64-v1 (v3 at run time), glibc 2.34"
std::string describe_needs(const Requirements& needs);

Output describe(const Difference& difference);

}  // namespace pgokit::report
