#include "commands/ends.hpp"

#include "git/repository.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit::commands {

std::string ad_hoc_name(const std::string& text) { return "at+" + text; }

Variant end_named(const std::string& name, const choice::Catalog& catalog,
                  const engine::Context& context) {
  if (catalog.has(name)) return catalog.stored(name);
  const Project& project = context.project;
  if (git::is_in_repository(project.source)) {
    if (const auto commit = git::Repository(project.source, context.workspace.origins()).find(name))
      return {ad_hoc_name(git::short_name(*commit)), {.revision = *commit}, true};
  }
  throw UsageError(ErrorCode::unknown_variant,
                   "'" + name + "' is neither a variant nor a git revision",
                   suggest(name, choice::variant_names(project, catalog.manifest())));
}

}  // namespace pgokit::commands
