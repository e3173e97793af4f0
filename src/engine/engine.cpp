#include "engine/engine.hpp"

#include "support/cache.hpp"

namespace pgokit::engine {
namespace {

Context context_of(Project project, Options options, Progress& progress) {
  store::Workspace workspace(project.root);
  fs::path scratch = Cache(workspace.cache()).draft_name();
  return {std::move(project), std::move(options), std::move(workspace), std::move(scratch),
          progress};
}

}  // namespace

Engine::Engine(Project project, Options options, Progress& progress, Access access)
    : times(progress), context(context_of(std::move(project), std::move(options), times)) {
  if (access == Access::write) lock_ = context.workspace.lock(times);
}

Engine::~Engine() {
  // Commands that are compared have no project, and so no say in the size of its cache.
  if (!lock_ || project().file.empty()) return;
  try {
    builder::remove_unlinked_areas(context.workspace.builds());
    Cache(context.workspace.cache()).trim(project().cache_bytes);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next command does it
  }
}

}  // namespace pgokit::engine
