#include "pipeline/building.hpp"

#include <fmt/core.h>

#include "executor/libraries.hpp"
#include "profile/shares.hpp"
#include "report/quantities.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit::pipeline {
namespace {

double threshold_of(const Session& session) {
  return session.options.threshold.value_or(session.project.train.min_freshness);
}

std::string describe_loss(const Freshness& freshness) {
  const auto function = [](const FunctionShare& lost) {
    return lost.name + " (" + report::format_share(lost.share) + ")";
  };
  return fmt::format("{} of the profile's weight matches the source. Changed or gone: {}",
                     report::format_share(freshness.share),
                     some_of(map_to_vector(freshness.lost, function), 5));
}

void require_compatible(const Manifest& manifest, const CompilerId& compiler) {
  if (manifest.compiler.family == compiler.family &&
      manifest.compiler.series() == compiler.series())
    return;
  throw Failure("incompatible-profile",
                fmt::format("the stored profile was made with {}, but the compiler is {}",
                            manifest.compiler.text(), compiler.text()),
                "Run pgo-train with this compiler, or set cc and cxx in [build] to that one.");
}

Variant variant_at(const std::string& name, const fs::path& folder, const fs::path& program,
                   const fs::path& own_files) {
  const auto bytes = program.empty() ? 0 : static_cast<int64_t>(fs::file_size(program));
  return {{.name = name, .program = program, .bytes = bytes},
          folder,
          executor::shared_libraries(own_files)};
}

}  // namespace

Recipe recipe_of(const Session& session, const std::string& name) {
  if (name == instrumented_variant) {
    return {.instrument = session.profiles.find_manifest().value_or(Manifest()).profile.counting};
  }
  if (name == pgo_variant) {
    const Manifest manifest = session.profiles.load();
    require_compatible(manifest, session.compilers().id);
    return {.profile = ProfileUse{session.profiles.path_of(manifest), manifest.profile.counting,
                                  manifest.profile.protect_untrained}};
  }
  const auto* own = find_by(session.project.variants, &VariantSettings::name, name);
  return {.user_flags = own == nullptr ? Command() : own->flags};
}

builder::VariantBuild plan_build(const Session& session, const std::string& name,
                                 const Recipe& recipe) {
  const store::Workspace& workspace = session.workspace;
  builder::BuildRequest request{.settings = session.project.build,
                                .compilers = session.compilers(),
                                .recipe = recipe,
                                .folder = workspace.build(name),
                                .wrapper_folder = workspace.wrapper(name),
                                .fallback_counts = workspace.fallback_counts(),
                                .log = workspace.build_log(name),
                                .jobs = session.options.jobs};
  if (const auto* own = find_by(session.project.variants, &VariantSettings::name, name)) {
    append(request.settings.args, own->args);
    if (!own->cc.empty() || !own->cxx.empty())
      request.compilers = compilers_for(session.project, own->cc, own->cxx);
  }
  if (recipe.instrument || recipe.profile) request.plan.flags = session.toolchain().flags(recipe);
  if (recipe.profile) request.plan.evidence_flags = session.toolchain().evidence_flags();
  add_user_flags(request.compilers, recipe.user_flags, request.plan.flags);
  return {session.project, std::move(request)};
}

Variant build_recipe(const Session& session, const std::string& name, const Recipe& recipe) {
  const builder::VariantBuild planned = plan_build(session, name, recipe);
  session.progress.stage("Building " + name);
  const builder::Built built = planned.run();
  Variant variant = variant_at(name, built.folder, built.program, built.folder);
  if (recipe.profile) {
    variant.record.freshness =
        profile::freshness(toolchain::read_profile(recipe.profile->file), built.records.applied);
  }
  return variant;
}

Variant build_variant(const Session& session, const std::string& name) {
  const auto* own = find_by(session.project.variants, &VariantSettings::name, name);
  if (own != nullptr && !own->prebuilt.empty())
    return variant_at(name, own->prebuilt.parent_path(), own->prebuilt, own->prebuilt);

  Variant variant = build_recipe(session, name, recipe_of(session, name));
  const auto& freshness = variant.record.freshness;
  if (!freshness || (freshness->share >= threshold_of(session) && freshness->share > 0))
    return variant;
  const std::string origin = session.profiles.load().project;
  if (origin != session.project.name) {
    throw Failure("foreign-profile",
                  fmt::format("the stored profile is of the project '{}': only {}", origin,
                              describe_loss(*freshness)),
                  "Run pgo-train, or point 'profiles' at this project's folder.");
  }
  throw Failure(
      "stale-profile",
      "the stored profile is stale, or another program's: only " + describe_loss(*freshness),
      fmt::format("Run pgo-train. The threshold is {:g}% (min_freshness in [train]).",
                  100 * threshold_of(session)));
}

Findings freshness_findings(const std::vector<VariantRecord>& variants) {
  for (const VariantRecord& variant : variants) {
    if (variant.freshness && variant.freshness->share < 0.999) {
      return {{"partly-stale", describe_loss(*variant.freshness) + "."}};
    }
  }
  return {};
}

BuildResult build(const Session& session) {
  std::vector<std::string> names = session.options.variants;
  if (names.empty()) names = {session.profiles.load().chosen};
  const std::string chosen = session.profiles.find_manifest().value_or(Manifest()).chosen;
  BuildResult result{.chosen = has(names, chosen) ? chosen : names.back()};
  for (const std::string& name : names)
    result.variants.push_back(build_variant(session, name).record);
  result.findings = freshness_findings(result.variants);
  return result;
}

CheckResult check(const Session& session) {
  const Recipe recipe = recipe_of(session, pgo_variant);
  return {recipe.profile->file, *build_recipe(session, pgo_variant, recipe).record.freshness,
          threshold_of(session)};
}

}  // namespace pgokit::pipeline
