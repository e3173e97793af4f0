#include "commands/build.hpp"

#include "choice/choice.hpp"
#include "engine/engine.hpp"
#include "engine/verification.hpp"
#include "recipe/names.hpp"

namespace pgokit::commands {
namespace {

std::string name_of_chosen(const choice::Catalog& catalog) {
  const std::string& chosen = catalog.manifest().chosen;
  if (chosen.empty()) return pgo_variant;
  if (catalog.has(chosen)) return chosen;
  throw UsageError(ErrorCode::unknown_variant,
                   "the chosen variant, " + chosen + ", is no longer in pgo.toml",
                   "Put it back, or choose again with `pgo run` or pgo-train.");
}

// What the comparisons have said of a variant, unless it shipped just as it is.
Findings standing_of(const Variant& variant, const choice::Choice& choice) {
  const Manifest& manifest = choice.manifest();
  const StoredVerdict* verdict = choice.verdict_on(variant.recipe);
  std::string held = variant.name == manifest.chosen ? manifest.held_because : "";
  if (verdict != nullptr && verdict->judgement == Judgement::hold) held = verdict->reason;
  if (!held.empty()) return {{FindingCode::held, "The last verdict was hold. " + held}};
  if (variant.name != manifest.chosen || variant.name == release_variant ||
      choice.is_measured(variant.recipe))
    return {};
  return {{FindingCode::unmeasured,
           variant.name + " is unmeasured: no comparison has shown this build to be faster than "
                          "release. `pgo bench` gives the verdict."}};
}

}  // namespace

BuildResult build(const Options& options, Progress& progress) {
  engine::Engine engine(load_project(options), options.engine, progress);
  const choice::Catalog catalog(engine.project(), engine.toolchains);
  const choice::Choice choice(engine.project(), engine.toolchains, catalog);
  const Command names =
      options.variants.empty() ? Command{name_of_chosen(catalog)} : options.variants;
  std::vector<Variant> variants;
  for (const std::string& name : names) {
    if (find_by(variants, &Variant::name, name) != nullptr) continue;
    choice.require_unbroken(variants.emplace_back(catalog.stored(name)));
  }
  const auto builds = map_to_vector(engine.builds.build_all(variants), &engine::BuildOutcome::get);
  Findings findings = engine::findings_of(builds, engine.toolchains);
  for (const Variant& variant : variants) append(findings, standing_of(variant, choice));
  const std::string& chosen = catalog.manifest().chosen;
  return {has(names, chosen) ? chosen : names.back(), map_to_vector(builds, &engine::Build::record),
          findings, engine.times.totals()};
}

CheckResult check(const Options& options, Progress& progress) {
  engine::Engine engine(load_project(options), options.engine, progress);
  const choice::Catalog catalog(engine.project(), engine.toolchains);
  Variant variant = catalog.stored(name_of_chosen(catalog));
  if (!variant.recipe.uses_profile()) variant = catalog.stored(pgo_variant);
  const engine::Build build = engine.builds.build_however_stale(variant);
  return {variant.recipe.trained.profile, build.record.freshness.value_or(Freshness()),
          engine.project().train.min_freshness};
}

}  // namespace pgokit::commands
