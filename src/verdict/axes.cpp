#include "verdict/axes.hpp"

#include <map>
#include <set>

#include "support/collections.hpp"
#include "verdict/processors.hpp"

namespace pgokit::verdict {
namespace {

// In the order in which they and their values were written.
Axes axes_of(const Results& results) {
  Axes axes;
  std::set<Values::value_type> seen;
  for (const ConfigurationResult* result : results) {
    for (const auto& entry : result->measurement->cell) {
      if (!seen.insert(entry).second) continue;
      Axis* axis = find_by(axes, &Axis::name, entry.first);
      if (axis == nullptr) axis = &axes.emplace_back(Axis{entry.first, {}});
      axis->values.push_back(entry.second);
    }
  }
  std::erase_if(axes, [](const Axis& axis) { return axis.values.size() < 2; });
  return axes;
}

}  // namespace

std::string value_on(const Measurement& measurement, const std::string& axis) {
  const auto* entry = find_by(measurement.cell, &Values::value_type::first, axis);
  return entry == nullptr ? "" : entry->second;
}

std::vector<Matrix> matrices_of(const Analysis& analysis) {
  std::map<std::string, Results> by_workload;
  for (const ConfigurationResult& result : analysis.configurations) {
    const Measurement& measurement = *result.measurement;
    by_workload[measurement.workload + processor_suffix(analysis, measurement)].push_back(&result);
  }
  std::vector<Matrix> matrices;
  for (const auto& [workload, results] : by_workload) {
    if (Axes axes = axes_of(results); !axes.empty())
      matrices.push_back({workload, std::move(axes), results});
  }
  return matrices;
}

std::vector<AxisEffect> axis_effects(const Analysis& analysis, const std::string& variant) {
  std::vector<AxisEffect> effects;
  for (const Matrix& matrix : matrices_of(analysis)) {
    // With one axis, its effect is the list of configurations.
    if (matrix.axes.size() < 2) continue;
    for (const Axis& axis : matrix.axes) {
      std::map<std::string, Results> by_value;
      for (const ConfigurationResult* result : matrix.results)
        by_value[value_on(*result->measurement, axis.name)].push_back(result);
      AxisEffect effect{matrix.workload, axis.name, {}};
      for (const std::string& value : axis.values) {
        if (auto mean =
                overall_of(variant, by_value[value], analysis.run->min_effect, axis.values.size()))
          effect.levels.push_back({value, std::move(*mean)});
      }
      if (!effect.levels.empty()) effects.push_back(std::move(effect));
    }
  }
  return effects;
}

}  // namespace pgokit::verdict
