#include "commands/lineup.hpp"

#include "recipe/names.hpp"

namespace pgokit::commands {
namespace {

bool is_prebuilt(const Project& project, const std::string& name) {
  const OwnVariant* own = find_by(project.variants, &OwnVariant::name, name);
  return own != nullptr && !own->settings.prebuilt.empty();
}

void add(Lineup& lineup, const std::string& name, Role role) {
  if (find_by(lineup.entries, &Entry::name, name) == nullptr)
    lineup.entries.push_back({name, role});
}

}  // namespace

std::vector<Variant> usual_subjects(const choice::Catalog& catalog, bool has_profile) {
  std::vector<Variant> subjects;
  for (const auto& variant : {catalog.chosen(), catalog.contender()}) {
    if (variant && variant->name != release_variant) subjects.push_back(*variant);
  }
  if (has_profile && subjects.empty()) subjects.push_back(*built_in_variant(pgo_variant));
  return subjects;
}

Lineup lineup_around(const std::vector<Variant>& subjects, const Project& project,
                     const engine::Toolchains& toolchains, bool has_profile) {
  const auto own_names = map_to_vector(project.variants, &OwnVariant::name);
  if (project.build.system.empty()) return lineup_of(own_names, project);

  Lineup lineup{{{release_variant}}};
  const auto add_step = [&](const std::string& name) {
    const bool is_subject = find_by(subjects, &Variant::name, name) != nullptr;
    add(lineup, name, is_subject ? Role::contender : Role::step);
  };
  if (has_profile) {
    add(lineup, instrumented_variant, Role::information);
    add_step(pgo_variant);
  }
  for (const Variant& subject : subjects) {
    if (!subject.recipe.has_lto() || subject.is_own) continue;
    add_step("lto");
    // Unless that would take a training of its own.
    if (has_profile && !toolchains.of().counted_part(Recipe().with_lto(Lto::thin)).has_lto())
      add_step("pgo-lto");
  }
  for (const Variant& subject : subjects) add(lineup, subject.name, Role::contender);
  for (const std::string& name : own_names) add(lineup, name, Role::contender);
  if (subjects.size() == 1 && has_profile) lineup.subject = subjects.front().name;
  return lineup;
}

Lineup lineup_of(const std::vector<std::string>& names, const Project& project) {
  Lineup lineup;
  const auto is_built = [&](const std::string& name) { return !is_prebuilt(project, name); };
  if (names.size() < 2 || std::ranges::any_of(names, is_built))
    lineup.entries = {{release_variant}};
  for (const std::string& name : names) add(lineup, name, Role::contender);
  Entry* instrumented = find_by(lineup.entries, &Entry::name, instrumented_variant);
  if (instrumented != nullptr && lineup.entries.size() > 2) instrumented->role = Role::information;
  return lineup;
}

}  // namespace pgokit::commands
