#include "config/matrix.hpp"

#include <fnmatch.h>

#include "config/pairwise.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit::config {
namespace {

Axes inputs_of(const Workload& workload, Phase phase) {
  return (phase == Phase::train ? workload.train : workload.eval).value_or(Axes());
}

// An input with several values is one more axis of its phase.
Axes axes_of(const Workload& workload, Phase phase) {
  Axes axes = workload.matrix;
  for (const Axis& input : inputs_of(workload, phase)) {
    if (input.values.size() > 1) axes.push_back(input);
  }
  return axes;
}

bool is_excluded(const Workload& workload, const Cell& cell) {
  return std::ranges::any_of(workload.exclude, [&](const Axes& rule) {
    return std::ranges::all_of(rule, [&](const Axis& wanted) {
      const Axis* axis = find_by(workload.matrix, &Axis::name, wanted.name);
      return has(wanted.values, axis->values[cell[axis - workload.matrix.data()]]);
    });
  });
}

std::vector<Cell> cells_of(const Workload& workload, const Axes& axes) {
  std::vector<Cell> cells;
  Cell cell(axes.size(), 0);
  for (;;) {
    if (!is_excluded(workload, cell)) cells.push_back(cell);
    size_t axis = axes.size();
    while (axis > 0 && ++cell[axis - 1] == axes[axis - 1].values.size()) cell[--axis] = 0;
    if (axis == 0) return cells;
  }
}

}  // namespace

bool takes_part(const Workload& workload, Phase phase) {
  return phase == Phase::train ? workload.train || !workload.eval
                               : workload.eval || !workload.train;
}

double cell_count(const Workload& workload, Phase phase) {
  double count = 1;
  for (const Axis& axis : axes_of(workload, phase))
    count *= static_cast<double>(axis.values.size());
  return count;
}

std::string configuration_name(const std::string& workload, const Values& cell) {
  if (cell.empty()) return workload;
  const auto setting = [](const auto& entry) { return entry.first + "=" + entry.second; };
  return workload + "/" + join(map_to_vector(cell, setting), ",");
}

std::vector<Configuration> configurations_of(const std::shared_ptr<const Workload>& workload,
                                             Phase phase) {
  if (!takes_part(*workload, phase)) return {};
  const Axes axes = axes_of(*workload, phase);
  std::vector<Cell> cells = cells_of(*workload, axes);
  const bool too_many =
      workload->cover == Cover::automatic && cells.size() > most_cells_trained_in_full;
  if (phase == Phase::train && (too_many || workload->cover == Cover::pairwise)) {
    cells = pairwise_cover(cells);
  }

  const Axes inputs = inputs_of(*workload, phase);
  return map_to_vector(cells, [&](const Cell& cell) {
    Configuration configuration{.workload = workload};
    for (size_t axis = 0; axis < axes.size(); ++axis) {
      configuration.cell.emplace_back(axes[axis].name, axes[axis].values[cell[axis]]);
    }
    size_t next_axis = workload->matrix.size();
    for (const Axis& input : inputs) {
      const size_t index = input.values.size() > 1 ? cell[next_axis++] : 0;
      configuration.inputs.emplace_back(input.name, input.values[index]);
    }
    configuration.name = configuration_name(workload->name, configuration.cell);
    return configuration;
  });
}

std::vector<Configuration> configurations_of(const Project& project, Phase phase) {
  std::vector<Configuration> all;
  for (const auto& workload : project.workloads) append(all, configurations_of(workload, phase));
  return all;
}

std::vector<Configuration> every_training_configuration(Workload workload) {
  workload.cover = Cover::full;
  return configurations_of(std::make_shared<Workload>(std::move(workload)), Phase::train);
}

std::vector<Configuration> select(std::vector<Configuration> configurations,
                                  const std::vector<std::string>& globs) {
  if (globs.empty()) return configurations;
  const auto names = map_to_vector(configurations, &Configuration::name);
  std::erase_if(configurations, [&](const Configuration& configuration) {
    return std::ranges::none_of(globs, [&](const std::string& glob) {
      return glob == configuration.name || glob == configuration.workload->name ||
             ::fnmatch(glob.c_str(), configuration.name.c_str(), 0) == 0;
    });
  });
  if (configurations.empty()) {
    throw UsageError("no-configuration", "--only " + join(globs, " ") + " matches no configuration",
                     "A glob matches whole names, such as " + some_of(names, 2) + ".");
  }
  return configurations;
}

}  // namespace pgokit::config
