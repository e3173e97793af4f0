#include "pipeline/ends.hpp"

#include "pipeline/recipes.hpp"
#include "pipeline/repository.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit::pipeline {

std::string ad_hoc_name(const std::string& text) { return "at+" + text; }

bool is_ad_hoc(const VariantSettings& variant) { return variant.name.starts_with("at+"); }

Session with_variants(const Session& session, const std::vector<VariantSettings>& variants) {
  Project project = session.project;
  for (const VariantSettings& variant : variants) {
    if (is_ad_hoc(variant)) project.variants.push_back(variant);
  }
  return {session.options, project, session.progress, Session::Access::read};
}

VariantSettings settings_of_end(const Session& session, const std::string& name) {
  const Project& project = session.project;
  if (const auto* own = find_by(project.variants, &VariantSettings::name, name)) return *own;
  const std::vector<std::string> known = variant_names(project, session.profiles);
  if (has(known, name)) return {.name = name};
  if (is_in_repository(project.source)) {
    if (const auto commit = Repository(session).find(name))
      return {.name = ad_hoc_name(short_name(*commit)), .revision = *commit};
  }
  throw UsageError(ErrorCode::unknown_variant, "'" + name + "' is neither a variant nor a git revision",
                   suggest(name, known));
}

}  // namespace pgokit::pipeline
