// Numbers as people read them.
#pragma once

#include <string>

#include "stats/estimate.hpp"

namespace pgokit::report {

std::string format_time(double seconds);
std::string format_quantity(double value, const std::string& unit);
// Every digit, for a program to read.
std::string format_exactly(double value);
std::string format_share(double share);
std::string format_speedup(double speedup);
// "1.120× (1.101 to 1.139)"
std::string format_interval(const stats::Interval& speedup);

}  // namespace pgokit::report
