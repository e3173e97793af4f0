// How a variant's gain depends on each axis of a workload's matrix.
#pragma once

#include "verdict/analysis.hpp"

namespace pgokit::verdict {

// The configurations of one workload that were timed on one CPU model.
struct Matrix {
  std::string workload;  // with the model, if the run has several
  Axes axes;             // those that vary
  Results results;
};

struct AxisLevel {
  std::string value;
  Overall mean;  // of the configurations that have the value
};

struct AxisEffect {
  std::string workload;
  std::string axis;
  std::vector<AxisLevel> levels;
};

std::vector<Matrix> matrices_of(const Analysis& analysis);

// The intervals of one axis hold together.
std::vector<AxisEffect> axis_effects(const Analysis& analysis, const std::string& variant);

// Empty where the configuration does not have the axis.
std::string value_on(const Measurement& measurement, const std::string& axis);

}  // namespace pgokit::verdict
