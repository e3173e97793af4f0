#include "config/matrix.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include "config/pairwise.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace pgokit::config {
namespace {

// An input with several values is one more axis of its phase.
Axes axes_of(const Workload& workload, Phase phase) {
  Axes axes = workload.matrix;
  for (const Axis& input : inputs_of(workload, phase)) {
    if (input.values.size() > 1) axes.push_back(input);
  }
  return axes;
}

std::vector<Cell> allowed_cells(const std::vector<size_t>& sizes, Exclusions exclusions) {
  std::vector<Cell> cells;
  Cell cell(sizes.size(), 0);
  for (;;) {
    if (exclusions.allows(cell)) cells.push_back(cell);
    size_t axis = sizes.size();
    while (axis > 0 && ++cell[axis - 1] == sizes[axis - 1]) cell[--axis] = 0;
    if (axis == 0) return cells;
  }
}

std::vector<Cell> cells_of(const Workload& workload, const Axes& axes, Phase phase) {
  const auto sizes = map_to_vector(axes, [](const Axis& axis) { return axis.values.size(); });
  Exclusions exclusions(axes, workload.exclude);
  const bool is_training = phase == Phase::train;
  const bool may_cover = axes.size() > 1 && (workload.cover == Cover::pairwise ||
                                             (workload.cover == Cover::automatic && is_training));
  if (can_list_in_full(workload, phase)) {
    std::vector<Cell> cells = allowed_cells(sizes, exclusions);
    const bool is_small =
        workload.cover == Cover::automatic && cells.size() <= most_cells_trained_in_full;
    if (!may_cover || !is_training || is_small) return cells;
  } else if (!may_cover) {
    throw UsageError(ErrorCode::bad_config,
                     fmt::format("the matrix has {:.7g} cells, and the limit is {}",
                                 cell_count(workload, phase), limit::configurations),
                     axes.size() > 1
                         ? R"(Set cover = "pairwise", to train on and time a small set )"
                           "with every pair of values, or vary fewer axes."
                         : "Give the axis fewer values.");
  }
  // Timing the very cells that were trained on would flatter the profile.
  return pairwise_cover(sizes, exclusions, is_training ? 0 : 1);
}

}  // namespace

bool takes_part(const Workload& workload, Phase phase) {
  return phase == Phase::train ? workload.train || !workload.eval
                               : workload.eval || !workload.train;
}

const Axes& inputs_of(const Workload& workload, Phase phase) {
  static const Axes none;
  const auto& inputs = phase == Phase::train ? workload.train : workload.eval;
  return inputs ? *inputs : none;
}

double cell_count(const Workload& workload, Phase phase) {
  double count = 1;
  for (const Axes* axes : {&workload.matrix, &inputs_of(workload, phase)}) {
    for (const Axis& axis : *axes) count *= static_cast<double>(axis.values.size());
  }
  return count;
}

bool can_list_in_full(const Workload& workload, Phase phase) {
  return cell_count(workload, phase) <= limit::configurations;
}

size_t configuration_count(const Workload& workload, Phase phase) {
  return cells_of(workload, axes_of(workload, phase), phase).size();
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
  const Axes& inputs = inputs_of(*workload, phase);
  return map_to_vector(cells_of(*workload, axes, phase), [&](const Cell& cell) {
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
  if (can_list_in_full(workload, Phase::train)) workload.cover = Cover::full;
  return configurations_of(std::make_shared<Workload>(std::move(workload)), Phase::train);
}

std::vector<Configuration> select(std::vector<Configuration> configurations,
                                  const std::vector<std::string>& globs) {
  if (globs.empty()) return configurations;
  const auto names = map_to_vector(configurations, &Configuration::name);
  // A value may itself have * or [, so a whole name is no pattern.
  std::vector<std::string> patterns = globs;
  std::erase_if(patterns, [&](const std::string& glob) { return has(names, glob); });
  std::erase_if(configurations, [&](const Configuration& each) {
    return !has(globs, each.name) && !has(globs, each.workload->name) &&
           std::ranges::none_of(patterns, [&](const std::string& pattern) {
             return ::fnmatch(pattern.c_str(), each.name.c_str(), 0) == 0;
           });
  });
  if (configurations.empty()) {
    throw UsageError(ErrorCode::no_configuration,
                     "--only " + join(globs, " ") + " matches no configuration",
                     "A glob matches whole names, such as " + some_of(names, 2) + ".");
  }
  return configurations;
}

}  // namespace pgokit::config
