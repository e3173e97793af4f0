#include "engine/faults.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace pgokit::engine {

std::optional<Fault> fault_among(const std::vector<Build>& builds,
                                 const runner::SubjectFailure& failure) {
  for (const Build& build : builds) {
    if (build.record.name == failure.subject)
      return Fault{{build.record.name, build.recipe, build.record.is_own}, failure.code()};
  }
  return std::nullopt;
}

std::string log_dropped(const std::string& name, const Failure& failure, const Context& context) {
  const fs::path log = context.workspace.dropped_log(name);
  fs::create_directories(log.parent_path());
  write_file(log, fmt::format("{}\n{}\n", failure.what(), failure.hint()));
  context.progress.note(
      fmt::format("Dropped {}: {}\nThe log is {}", name, failure.what(), log.string()));
  return fmt::format("{} ({})", name, split(failure.what(), "\n").front());
}

}  // namespace pgokit::engine
