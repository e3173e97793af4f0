#pragma once

#include <cstddef>
#include <vector>

namespace pgokit::stats {

struct Summary {
  size_t count = 0;
  double min = 0;
  double p10 = 0;
  double median = 0;
  double p90 = 0;
  double mean = 0;
  double cv = 0;        // standard deviation over mean
  size_t outliers = 0;  // more than three interquartile ranges outside the quartiles
};

// Both take at least one value.
Summary summarise(std::vector<double> values);
double median(std::vector<double> values);

}  // namespace pgokit::stats
