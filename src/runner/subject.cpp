#include "runner/subject.hpp"

#include "config/placeholders.hpp"
#include "support/collections.hpp"

namespace pgokit::runner {

bool is_of_the_machine(const Failure& failure) {
  return failure.code() == ErrorCode::disk_full || failure.code() == ErrorCode::supervisor_died ||
         failure.code() == ErrorCode::no_port;
}

Values placeholder_values(const Project& project, const Configuration& configuration,
                          const Subject& subject) {
  Values values = {{"program", subject.program},
                   {"build", subject.build},
                   {"source", project.source},
                   {"scratch", subject.folder / "scratch"}};
  append(values, configuration.cell);
  // Inputs go first: one with several values is also in the cell, unexpanded.
  Values inputs = configuration.inputs;
  for (auto& [name, value] : inputs) value = config::expand(value, values);
  values.insert(values.begin(), inputs.begin(), inputs.end());
  return values;
}

bool may_overlap(const Workload& workload, bool is_allowed) {
  return (is_allowed || workload.overlap) &&
         std::ranges::all_of(workload.outputs, [](const std::string& output) {
           return output.starts_with("{scratch}");
         });
}

}  // namespace pgokit::runner
