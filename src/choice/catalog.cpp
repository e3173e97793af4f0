#include "choice/catalog.hpp"

#include <fmt/format.h>

#include "recipe/names.hpp"
#include "store/profile_store.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit::choice {
namespace {

Recipe recipe_of(const StoredSteps& stored) {
  Recipe recipe = recipe_with_steps(stored.steps);
  if (recipe.profile) {
    recipe.profile->weights = stored.weights;
    recipe.profile->withheld = stored.withheld;
  }
  return recipe;
}

// Rather than a variant that the user has since removed from pgo.toml.
bool is_named_by_pgokit(const std::string& name, const StoredVariant& variant) {
  return contains(name, "+") || name == name_of(recipe_of(variant.candidate));
}

}  // namespace

std::vector<std::string> variant_names(const Project& project, const Manifest& manifest) {
  std::vector<std::string> names = {instrumented_variant};
  append(names, map_to_vector(built_in_variants(), &Variant::name));
  append(names, map_to_vector(project.variants, &OwnVariant::name));
  for (const auto& [name, variant] : manifest.variants) {
    if (!has(names, name) && is_named_by_pgokit(name, variant)) names.push_back(name);
  }
  return names;
}

StoredVariant stored_form(const Recipe& recipe, const CompilerId& compiler) {
  const ProfileSpec spec = recipe.profile.value_or(ProfileSpec());
  return {{step_names(recipe), spec.weights, spec.withheld},
          compiler,
          recipe.trained.counting,
          recipe.trained.profile.filename(),
          recipe.trained.bolt_profile.filename()};
}

Catalog::Catalog(const Project& project, const engine::Toolchains& toolchains)
    : project_(project),
      toolchains_(toolchains),
      manifest_(store::ProfileStore(project.profiles).find_manifest().value_or(Manifest())) {}

fs::path Catalog::plain_profile() const {
  return store::ProfileStore(project_.profiles).intact(manifest_.profile.file);
}

bool Catalog::has(const std::string& name) const {
  return pgokit::has(variant_names(project_, manifest_), name);
}

void Catalog::require(const std::string& name) const {
  if (has(name)) return;
  throw UsageError(ErrorCode::unknown_variant, "there is no variant '" + name + "'",
                   suggest(name, variant_names(project_, manifest_)));
}

Variant Catalog::as_written(const std::string& name) const {
  require(name);
  if (name == instrumented_variant) return {name, {.instrument = manifest_.profile.counting}};
  if (const Variant* built_in = built_in_variant(name)) return *built_in;
  const auto entry = manifest_.variants.find(name);
  const Recipe steps = entry == manifest_.variants.end() ? Recipe().with_profile()
                                                         : recipe_of(entry->second.candidate);
  const OwnVariant* own = find_by(project_.variants, &OwnVariant::name, name);
  if (own == nullptr) return {name, steps};
  return {name, own->optimize ? own->settings.with_steps_of(steps) : own->settings, true};
}

Variant Catalog::untrained(const std::string& name) const {
  Variant variant = as_written(name);
  const Recipe& recipe = variant.recipe;
  if (!recipe.has_steps() || variant.is_own) return variant;
  const toolchain::Toolchain& toolchain = toolchains_.of(recipe);
  const std::vector<std::string> supported = step_names(toolchain.supported_part(recipe));
  for (const std::string& step : step_names(recipe)) {
    if (pgokit::has(supported, step)) continue;
    throw UsageError(ErrorCode::unsupported_variant,
                     fmt::format("{} has no step '{}', which the variant {} needs",
                                 toolchain.compilers().id.text(), step, name),
                     "Use Clang, or another variant.");
  }
  return variant;
}

// A variant that is made from the plain profile needs no entry of its own.
StoredVariant Catalog::entry_for(const Variant& variant) const {
  if (manifest_.variants.contains(variant.name)) return manifest_.variants.at(variant.name);
  plain_profile();
  const Recipe& recipe = variant.recipe;
  if (variant.is_own || recipe.profile != ProfileSpec() || recipe.bolt ||
      toolchains_.of(recipe).counted_part(recipe) != Recipe()) {
    throw Failure(ErrorCode::no_profile, "no profile is stored for the variant " + variant.name,
                  "Run: " + shell_line({"pgo-train", "--variants", variant.name}));
  }
  return {{}, manifest_.compiler, manifest_.profile.counting, manifest_.profile.file, {}};
}

Variant Catalog::stored(const std::string& name) const {
  // If it has an entry, a step that the compiler lacks means that the entry is another compiler's.
  Variant variant = manifest_.variants.contains(name) ? as_written(name) : untrained(name);
  if (!variant.recipe.needs_training()) return untrained(name);
  const StoredVariant entry = entry_for(variant);
  const store::ProfileStore store(project_.profiles);
  TrainedFiles& files = variant.recipe.trained;
  if (variant.recipe.profile)
    files = {store.intact(entry.profile), {}, entry.counting, manifest_.profile.protect_untrained};
  if (variant.recipe.bolt) files.bolt_profile = store.intact(entry.bolt_profile);

  const CompilerId& compiler = toolchains_.compilers(variant.recipe).id;
  if (!compiler.reads_profiles_of(entry.compiler)) {
    throw Failure(ErrorCode::incompatible_profile,
                  fmt::format("the stored profile was made with {}, but the compiler is {}",
                              entry.compiler.text(), compiler.text()),
                  "Run pgo-train with this compiler, or set cc and cxx in [build] to that one.");
  }
  return variant;
}

Variant Catalog::optimised_like(const OwnVariant& own, const Recipe& model) const {
  return {own.name, toolchains_.of(own.settings).supported_part(own.settings.with_steps_of(model)),
          true};
}

std::optional<Variant> Catalog::carried_over(const std::string& name) const {
  if (!has(name) || project_.build.system.empty()) return std::nullopt;
  Variant variant = as_written(name);
  if (!variant.recipe.has_steps()) return variant;
  // What won with another compiler says little about this one.
  if (manifest_.compiler.family != toolchains_.compilers().id.family) return std::nullopt;
  const Recipe supported = toolchains_.of(variant.recipe).supported_part(variant.recipe);
  if (supported != variant.recipe && !variant.is_own) variant.name = name_of(supported);
  variant.recipe = supported;
  return variant;
}

std::vector<Variant> Catalog::stored_built_ins() const {
  std::vector<Variant> variants;
  for (const Variant& built_in : built_in_variants()) {
    if (!manifest_.variants.contains(built_in.name)) continue;
    if (const auto variant = carried_over(built_in.name)) variants.push_back(*variant);
  }
  return variants;
}

}  // namespace pgokit::choice
