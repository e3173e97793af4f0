#include "pipeline/building.hpp"

#include <fmt/core.h>

#include "builder/compile_options.hpp"
#include "runner/libraries.hpp"
#include "pipeline/origins.hpp"
#include "pipeline/recipes.hpp"
#include "profile/binary.hpp"
#include "profile/llvm_reader.hpp"
#include "profile/shares.hpp"
#include "report/quantities.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "toolchain/bolt.hpp"

namespace pgokit::pipeline {
namespace {

// Enough to fill the cores while some configure or link.
constexpr int most_builds_at_once = 8;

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
  return {ErrorCode::step_not_applied, "in the variant " + name + ", " + problem,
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

void apply_bolt(const Recipe& recipe, const Variant& variant) {
  const fs::path program = variant.record.program;
  finishing_of(variant).replace(program, [&](const fs::path& from, const fs::path& to) {
    toolchain::bolt_optimise(from, recipe.bolt_profile, to);
  });
  if (!profile::inspect_binary(program).value_or(BinaryTraits()).bolted)
    throw no_effect(variant.record.name, "BOLT left no mark");
}

Variant verified(const Session& session, const std::string& name, const Recipe& recipe,
                 const builder::Built& built) {
  Variant variant{{.name = name,
                   .program = built.program,
                   .steps = recipe.steps,
                   .build_time = built.records.time,
                   .is_own = !recipe.owner.empty()},
                  built.folder,
                  runner::shared_libraries(built.folder),
                  built.records.levels,
                  built.records.calls};
  if (recipe.profile) variant.record.freshness = judge_profile(name, recipe, built.records);
  if (Candidate{recipe.steps}.has_lto()) {
    if (!built.records.linked_bitcode)
      throw no_effect(name, "no link had code for link-time optimisation");
    if (!recipe.is_only_timed && session.toolchain(recipe.owner).has_fat_lto())
      finishing_of(variant).remove_bitcode_from_archives();
  }
  const bool is_fresh =
      variant.record.freshness && variant.record.freshness->share >= threshold_of(session);
  if (!recipe.bolt_profile.empty() && is_fresh) apply_bolt(recipe, variant);
  if (!built.program.empty())
    variant.record.bytes = static_cast<int64_t>(fs::file_size(built.program));
  return variant;
}

}  // namespace

builder::Finishing finishing_of(const Variant& variant) {
  return builder::Finishing(builder::BuildArea(variant.folder));
}

builder::VariantBuild plan_build(const Session& session, const std::string& name,
                                 const Recipe& recipe, JobSlots::Urgency urgency) {
  const store::Workspace& workspace = session.workspace;
  builder::BuildRequest request{
      .settings = session.project.build,
      .compilers = session.compilers(recipe.owner),
      .recipe = recipe,
      .plan = {.job_slots = session.job_slots(), .jobs = session.options.jobs, .urgency = urgency},
      .folder = workspace.build(name),
      .cache = workspace.cache(),
      .scratch = session.scratch(),
      .fallback_counts = workspace.fallback_counts(),
      .log = workspace.build_log(name)};
  if (recipe.instrument || recipe.profile || !recipe.steps.empty()) {
    const toolchain::Toolchain& toolchain = session.toolchain(recipe.owner);
    request.plan.flags = toolchain.flags(recipe);
    if (recipe.profile) request.plan.evidence_flags = toolchain.evidence_flags(recipe);
  }
  Project project = session.project;
  if (const auto* own = find_by(session.project.variants, &VariantSettings::name, recipe.owner)) {
    project.source = source_of(session, *own);
    append(request.settings.args, own->args);
    if (!builder::are_all_known(own->flags)) request.cache.clear();
    add_user_flags(request.compilers, own->flags, request.plan.flags);
    add_link_flags(request.compilers, own->link_flags, request.plan.flags);
  }
  return {project, std::move(request)};
}

Variant build_recipe(const Session& session, const std::string& name, const Recipe& recipe) {
  session.progress.stage(Stage::building, name);
  return verified(session, name, recipe, plan_build(session, name, recipe).run());
}

Variant as_last_built(const Session& session, const std::string& name) {
  const fs::path folder = session.workspace.build(name);
  return {{.name = name, .program = plan_build(session, name, recipe_of(session, name)).program()},
          folder,
          runner::shared_libraries(folder)};
}

void require_fresh(const Session& session, const Variant& variant) {
  const auto& freshness = variant.record.freshness;
  if (!freshness || (freshness->share >= threshold_of(session) && freshness->share > 0)) return;
  const auto manifest = session.profiles.find_manifest();
  if (manifest && manifest->project != session.project.name) {
    throw Failure(ErrorCode::foreign_profile,
                  fmt::format("the stored profile is of the project '{}': only {}",
                              manifest->project, describe_loss(*freshness)),
                  "Run pgo-train, or point 'profiles' at this project's folder.");
  }
  throw Failure(
      ErrorCode::stale_profile,
      "the stored profile is stale, or another program's: only " + describe_loss(*freshness),
      fmt::format("Run pgo-train. The threshold is {:g}% (min_freshness in [train]).",
                  100 * threshold_of(session)));
}

// Cargo's builds share a lock file in the source.
int builds_at_once(const Session& session) {
  return session.project.build.system == "cargo"
             ? 1
             : std::min(session.options.jobs, most_builds_at_once);
}

std::vector<BuildOutcome> build_together(const Session& session,
                                         const std::vector<BuildOrder>& orders) {
  if (orders.empty()) return {};

  session.progress.stage(Stage::building, some_of(map_to_vector(orders, &BuildOrder::name)));
  std::vector<BuildOutcome> outcomes(orders.size());
  const auto build_one = [&](size_t index) {
    const auto& [name, given] = orders[index];
    const auto* own = find_by(session.project.variants, &VariantSettings::name, name);
    try {
      if (own != nullptr && !own->prebuilt.empty()) {
        outcomes[index].variant = prebuilt_variant(session, *own);
        return;
      }
      const Recipe recipe = given ? *given : recipe_of(session, name);
      outcomes[index].variant =
          verified(session, name, recipe, plan_build(session, name, recipe).run());
      require_fresh(session, outcomes[index].variant);
    } catch (const Failure&) {
      outcomes[index].failure = std::current_exception();
    }
  };
  // Those that are configured otherwise might write other contents to the same file of the source.
  std::vector<size_t> together;
  std::vector<size_t> alone;
  for (size_t index = 0; index < orders.size(); ++index) {
    const auto* own = find_by(session.project.variants, &VariantSettings::name, orders[index].name);
    const bool is_alike = own == nullptr || (own->args.empty() && own->cc.empty() &&
                                             own->cxx.empty() && own->revision.empty());
    (is_alike ? together : alone).push_back(index);
  }
  for_each_in_parallel(together.size(), builds_at_once(session),
                       [&](size_t item, size_t) { build_one(together[item]); });
  std::ranges::for_each(alone, build_one);
  return outcomes;
}

Variant build_variant(const Session& session, const std::string& name,
                      const std::optional<Recipe>& recipe) {
  return build_together(session, {{name, recipe}}).front().get();
}

Findings build_findings(const Session& session, const std::vector<Variant>& variants) {
  Findings findings;
  for (const Variant& variant : variants) {
    const VariantRecord& record = variant.record;
    const auto add = [&](FindingCode code, const std::string& message) {
      if (find_by(findings, &Finding::code, code) == nullptr) findings.push_back({code, message});
    };
    if (record.freshness && record.freshness->share < 0.999)
      add(FindingCode::partly_stale, "In " + record.name + ", " + describe_loss(*record.freshness) + ".");
    if (variant.levels == std::set<std::string>{"0"} && !record.is_own) {
      add(FindingCode::not_optimised,
          "The project compiles without optimisation, so a profile can do little. Give its build "
          "-O2.");
    }
    if (Candidate{record.steps}.has_lto() &&
        !session.toolchain(owner_of(session, record.name)).has_fat_lto() &&
        std::ranges::any_of(builder::static_libraries(variant.folder), builder::has_bitcode)) {
      add(FindingCode::bitcode_in_library,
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
  std::vector<BuildOrder> orders;
  for (const std::string& name : names) {
    if (find_by(orders, &BuildOrder::name, name) == nullptr) orders.push_back({name});
  }
  const auto variants = map_to_vector(build_together(session, orders), &BuildOutcome::get);
  Findings findings = build_findings(session, variants);
  if (has(names, chosen) && !manifest.held_because.empty()) {
    findings.push_back({FindingCode::held, "The last verdict was hold. " + manifest.held_because});
  }
  return {has(names, chosen) ? chosen : names.back(), map_to_vector(variants, &Variant::record),
          findings, session.progress.totals()};
}

CheckResult check(const Session& session) {
  std::string name = session.profiles.load().chosen;
  if (!recipe_of(session, name).profile) name = pgo_variant;
  const Recipe recipe = recipe_of(session, name);
  return {recipe.profile->file, *build_recipe(session, name, recipe).record.freshness,
          threshold_of(session)};
}

}  // namespace pgokit::pipeline
