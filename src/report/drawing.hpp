// Charts as HTML. Colour never says anything that a shape, a dash or a word does not.
#pragma once

#include "report/charts.hpp"

namespace pgokit::report {

std::string draw(const Intervals& intervals);
std::string draw(const HeatMap& map);
std::string draw(const std::vector<Plot>& plots);

}  // namespace pgokit::report
