#include "pipeline/building.hpp"

#include <fmt/core.h>

#include "executor/libraries.hpp"
#include "pipeline/origins.hpp"
#include "pipeline/recipes.hpp"
#include "profile/binary.hpp"
#include "profile/llvm_reader.hpp"
#include "profile/shares.hpp"
#include "report/quantities.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "toolchain/bolt.hpp"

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

Failure no_effect(const std::string& name, const std::string& problem) {
  return {"step-not-applied", "in the variant " + name + ", " + problem,
          "Let the build link with $CC or $CXX, and with no option that turns the step off; or "
          "choose another variant."};
}

// The first profile is applied as each file is compiled; the second, after inlining.
Freshness judge_profile(const std::string& name, const Recipe& recipe,
                        const builder::CompileRecords& records) {
  profile::Profile first = toolchain::read_profile(recipe.profile->file);
  const profile::Profile second = profile::take_context_sensitive(first);
  Freshness freshness = profile::freshness(first, records.applied);
  if (!second.functions.empty() && freshness.share > 0.5 &&
      profile::freshness(second, records.applied).share == 0) {
    throw no_effect(name, "no function took its context-sensitive profile");
  }
  return freshness;
}

void apply_bolt(const Session& session, const Recipe& recipe, const Variant& variant) {
  const fs::path program = variant.record.program;
  finishing_of(session, variant).replace(program, [&](const fs::path& from, const fs::path& to) {
    toolchain::bolt_optimise(from, recipe.bolt_profile, to);
  });
  if (!profile::inspect_binary(program).value_or(BinaryTraits()).bolted)
    throw no_effect(variant.record.name, "BOLT left no mark");
}

}  // namespace

builder::Finishing finishing_of(const Session& session, const Variant& variant) {
  return {variant.folder, session.workspace.wrapper(variant.folder.filename())};
}

builder::VariantBuild plan_build(const Session& session, const std::string& name,
                                 const Recipe& recipe) {
  const store::Workspace& workspace = session.workspace;
  builder::BuildRequest request{.settings = session.project.build,
                                .compilers = session.compilers(recipe.owner),
                                .recipe = recipe,
                                .folder = workspace.build(name),
                                .wrapper_folder = workspace.wrapper(name),
                                .fallback_counts = workspace.fallback_counts(),
                                .log = workspace.build_log(name),
                                .jobs = session.options.jobs};
  if (recipe.instrument || recipe.profile || !recipe.steps.empty()) {
    const toolchain::Toolchain& toolchain = session.toolchain(recipe.owner);
    request.plan.flags = toolchain.flags(recipe);
    if (recipe.profile) request.plan.evidence_flags = toolchain.evidence_flags(recipe);
  }
  Project project = session.project;
  if (const auto* own = find_by(session.project.variants, &VariantSettings::name, recipe.owner)) {
    project.source = source_of(session, *own);
    append(request.settings.args, own->args);
    add_user_flags(request.compilers, own->flags, request.plan.flags);
    add_link_flags(request.compilers, own->link_flags, request.plan.flags);
  }
  return {project, std::move(request)};
}

Variant build_recipe(const Session& session, const std::string& name, const Recipe& recipe) {
  const builder::VariantBuild planned = plan_build(session, name, recipe);
  session.progress.stage((planned.why_afresh() ? "Building " : "Updating ") + name);
  const builder::Built built = planned.run();
  Variant variant{{.name = name,
                   .program = built.program,
                   .steps = recipe.steps,
                   .build_time = built.time,
                   .is_own = !recipe.owner.empty()},
                  built.folder,
                  executor::shared_libraries(built.folder),
                  built.records.levels,
                  built.records.calls};
  if (recipe.profile) variant.record.freshness = judge_profile(name, recipe, built.records);
  if (Candidate{recipe.steps}.has_lto()) {
    if (!built.records.linked_bitcode)
      throw no_effect(name, "no link had code for link-time optimisation");
    if (!recipe.is_trial && session.toolchain(recipe.owner).has_fat_lto())
      finishing_of(session, variant).remove_bitcode_from_archives();
  }
  const bool is_fresh =
      variant.record.freshness && variant.record.freshness->share >= threshold_of(session);
  if (!recipe.bolt_profile.empty() && is_fresh) apply_bolt(session, recipe, variant);
  if (!built.program.empty())
    variant.record.bytes = static_cast<int64_t>(fs::file_size(built.program));
  return variant;
}

void require_fresh(const Session& session, const Variant& variant) {
  const auto& freshness = variant.record.freshness;
  if (!freshness || (freshness->share >= threshold_of(session) && freshness->share > 0)) return;
  const auto manifest = session.profiles.find_manifest();
  if (manifest && manifest->project != session.project.name) {
    throw Failure("foreign-profile",
                  fmt::format("the stored profile is of the project '{}': only {}",
                              manifest->project, describe_loss(*freshness)),
                  "Run pgo-train, or point 'profiles' at this project's folder.");
  }
  throw Failure(
      "stale-profile",
      "the stored profile is stale, or another program's: only " + describe_loss(*freshness),
      fmt::format("Run pgo-train. The threshold is {:g}% (min_freshness in [train]).",
                  100 * threshold_of(session)));
}

Variant build_variant(const Session& session, const std::string& name,
                      const std::optional<Recipe>& recipe) {
  const auto* own = find_by(session.project.variants, &VariantSettings::name, name);
  if (own != nullptr && !own->prebuilt.empty()) {
    return prebuilt_variant(session, *own);
  }
  Variant variant = build_recipe(session, name, recipe ? *recipe : recipe_of(session, name));
  require_fresh(session, variant);
  return variant;
}

Findings build_findings(const Session& session, const std::vector<Variant>& variants) {
  Findings findings;
  for (const Variant& variant : variants) {
    const VariantRecord& record = variant.record;
    const auto add = [&](const char* code, const std::string& message) {
      if (find_by(findings, &Finding::code, code) == nullptr) findings.push_back({code, message});
    };
    if (record.freshness && record.freshness->share < 0.999)
      add("partly-stale", "In " + record.name + ", " + describe_loss(*record.freshness) + ".");
    if (variant.levels == std::set<std::string>{"0"} && !record.is_own) {
      add("not-optimised",
          "The project compiles without optimisation, so a profile can do little. Give its build "
          "-O2.");
    }
    if (Candidate{record.steps}.has_lto() &&
        !session.toolchain(owner_of(session, record.name)).has_fat_lto() &&
        std::ranges::any_of(builder::static_libraries(variant.folder), builder::has_bitcode)) {
      add("bitcode-in-library",
          "The static libraries of " + record.name +
              " hold bitcode, so do not ship them. Clang 18 and later avoid this.");
    }
  }
  return findings;
}

BuildResult build(const Session& session) {
  std::vector<std::string> names = session.options.variants;
  if (names.empty()) names = {session.profiles.load().chosen};
  const Manifest manifest = session.profiles.find_manifest().value_or(Manifest());
  const std::string& chosen = manifest.chosen;
  const auto variants =
      map_to_vector(names, [&](const std::string& name) { return build_variant(session, name); });
  Findings findings = build_findings(session, variants);
  if (has(names, chosen) && !manifest.held_because.empty()) {
    findings.push_back({"held", "The last verdict was hold. " + manifest.held_because});
  }
  return {has(names, chosen) ? chosen : names.back(), map_to_vector(variants, &Variant::record),
          findings};
}

CheckResult check(const Session& session) {
  std::string name = session.profiles.load().chosen;
  if (!recipe_of(session, name).profile) name = pgo_variant;
  const Recipe recipe = recipe_of(session, name);
  return {recipe.profile->file, *build_recipe(session, name, recipe).record.freshness,
          threshold_of(session)};
}

}  // namespace pgokit::pipeline
