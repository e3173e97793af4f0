#include "pipeline/recipes.hpp"

#include <fmt/core.h>

#include "support/error.hpp"

namespace pgokit::pipeline {
namespace {

void require_compatible(const CompilerId& trained_with, const CompilerId& compiler) {
  if (trained_with.family == compiler.family && trained_with.series() == compiler.series()) return;
  throw Failure(ErrorCode::incompatible_profile,
                fmt::format("the stored profile was made with {}, but the compiler is {}",
                            trained_with.text(), compiler.text()),
                "Run pgo-train with this compiler, or set cc and cxx in [build] to that one.");
}

}  // namespace

std::vector<std::string> variant_names(const Project& project,
                                       const store::ProfileStore& profiles) {
  std::vector<std::string> names = {instrumented_variant};
  for (const auto& [name, candidate] : built_in_candidates) names.push_back(name);
  append(names, map_to_vector(project.variants, &VariantSettings::name));
  if (const auto manifest = profiles.find_manifest()) {
    for (const auto& [name, variant] : manifest->variants) {
      if (!has(names, name) && name == variant.candidate.name()) names.push_back(name);
    }
  }
  return names;
}

std::string owner_of(const Session& session, const std::string& name) {
  return find_by(session.project.variants, &VariantSettings::name, name) == nullptr ? "" : name;
}

std::vector<std::string> reshaping_steps(const toolchain::Toolchain& toolchain,
                                         const Candidate& candidate) {
  std::vector<std::string> names;
  for (const toolchain::Step& each : toolchain.steps()) {
    if (each.reshapes && candidate.has(each.name)) names.push_back(each.name);
  }
  return names;
}

std::optional<Candidate> candidate_of(const Session& session, const std::string& name) {
  if (const Candidate* built_in = built_in_candidate(name)) {
    for (const std::string& needed : built_in->without({step::profile}).steps) {
      if (session.toolchain().has_step(needed)) continue;
      throw UsageError(ErrorCode::unsupported_variant,
                       fmt::format("{} has no step '{}', which the variant {} needs",
                                   session.compilers().id.text(), needed, name),
                       "Use Clang, or another variant.");
    }
    return *built_in;
  }
  const auto* own = find_by(session.project.variants, &VariantSettings::name, name);
  if (own != nullptr && !own->optimize) return std::nullopt;
  const Manifest manifest = session.profiles.find_manifest().value_or(Manifest());
  const auto stored = manifest.variants.find(name);
  return stored == manifest.variants.end() ? std::nullopt : std::optional(stored->second.candidate);
}

Recipe recipe_for(const std::string& owner, const TrainedVariant& variant, const fs::path& folder,
                  bool protect_untrained) {
  Recipe recipe{.steps = variant.candidate.steps, .owner = owner};
  if (!variant.profile.empty())
    recipe.profile = {folder / variant.profile, variant.counting, protect_untrained};
  if (!variant.bolt_profile.empty()) recipe.bolt_profile = folder / variant.bolt_profile;
  return recipe;
}

Recipe recipe_of(const Session& session, const std::string& name) {
  if (name == instrumented_variant) {
    return {.instrument = session.profiles.find_manifest().value_or(Manifest()).profile.counting};
  }
  const std::string owner = owner_of(session, name);
  const auto* own = find_by(session.project.variants, &VariantSettings::name, name);
  if (own != nullptr && !own->optimize) return {.owner = owner};
  const auto candidate = candidate_of(session, name);
  if (candidate && !candidate->has(step::profile))
    return {.steps = candidate->steps, .owner = owner};

  const Manifest manifest = session.profiles.load();
  TrainedVariant trained{candidate.value_or(Candidate()),
                         manifest.compiler,
                         manifest.profile.counting,
                         manifest.profile.file,
                         {}};
  if (manifest.variants.contains(name)) {
    trained = manifest.variants.at(name);
  } else if (!candidate || candidate->has(step::context) || candidate->has(step::bolt) ||
             !reshaping_steps(session.toolchain(), *candidate).empty()) {
    throw Failure(ErrorCode::no_profile, "no profile is stored for the variant " + name,
                  "Run: " + shell_line({"pgo-train", "--variants", name}));
  }
  require_compatible(trained.compiler, session.compilers(owner).id);
  return recipe_for(owner, trained, session.project.profiles, manifest.profile.protect_untrained);
}

}  // namespace pgokit::pipeline
