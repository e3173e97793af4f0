// The charts of one run.
#pragma once

#include "report/charts.hpp"
#include "verdict/axes.hpp"

namespace pgokit::report {

// The mean of each variant that `is_wanted`.
SpeedupGroup overall_speedups(const verdict::Analysis& analysis, const std::string& title,
                              const std::function<bool(const std::string&)>& is_wanted);
SpeedupGroup speedups_by_configuration(const verdict::Analysis& analysis,
                                       const std::string& variant);
Intervals speedups_by_axis(const verdict::Analysis& analysis, const std::string& variant);

// Every configuration has a cell of its own, however many axes there are: a mean could hide a loss.
HeatMap heat_map(const verdict::Matrix& matrix, const std::string& variant);

Plot distribution_plot(const verdict::Analysis& analysis,
                       const verdict::ConfigurationResult& result);
Plot warm_up_plot(const verdict::Analysis& analysis, const verdict::ConfigurationResult& result);
Plot sweep_plot(const verdict::Analysis& analysis, const verdict::Sweep& sweep);

// The means and the worst configurations, as an SVG file for release notes.
std::string run_svg(const verdict::Analysis& analysis);

}  // namespace pgokit::report
