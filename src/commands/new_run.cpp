#include "commands/new_run.hpp"

#include <fmt/chrono.h>

#include "git/repository.hpp"
#include "store/private_words.hpp"
#include "store/run_database.hpp"

namespace pgokit::commands {

Run new_run(const Project& project, const Options& options, RunKind kind) {
  store::begin_run(store::Workspace(project.root).database(), kind);
  return {.kind = kind,
          .project = project.name,
          .started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
          .command = options.command_line,
          .seed = options.engine.seed,
          .min_effect = project.bench.min_effect,
          .commit = git::describe(project.source),
          .private_words = store::private_words_of(project),
          .limits = kind == RunKind::project ? project.bench.limits : CostLimits(),
          .judges_averages = true};
}

}  // namespace pgokit::commands
