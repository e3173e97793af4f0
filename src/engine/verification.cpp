#include "engine/verification.hpp"

#include <fmt/format.h>

#include "builder/finishing.hpp"
#include "engine/bypassed_code.hpp"
#include "profile/binary.hpp"
#include "profile/llvm_reader.hpp"
#include "profile/shares.hpp"
#include "recipe/names.hpp"
#include "report/quantities.hpp"
#include "runner/libraries.hpp"
#include "store/profile_store.hpp"
#include "support/text.hpp"
#include "toolchain/bolt.hpp"

namespace pgokit::engine {
namespace {

std::string describe_loss(const Freshness& freshness) {
  const auto function = [](const FunctionShare& lost) {
    return lost.name + " (" + report::format_share(lost.share) + ")";
  };
  return fmt::format("{} of the profile's weight matches the source. Changed or gone: {}",
                     report::format_share(freshness.share),
                     some_of(map_to_vector(freshness.lost, function), 5));
}

Failure no_effect(const std::string& name, const std::string& problem,
                  const std::string& hint =
                      "Let the build link with $CC or $CXX, and with no option that turns the step "
                      "off; or choose another variant.") {
  return {ErrorCode::step_not_applied, "in the variant " + name + ", " + problem, hint};
}

// The first profile is applied as each file is compiled; the second, after inlining.
Freshness judge_profile(const Variant& variant, const builder::CompileRecords& records) {
  profile::Profile first = toolchain::read_profile(variant.recipe.trained.profile);
  const profile::Profile second = profile::take_context_sensitive(first);
  Freshness freshness = profile::freshness(first, records.applied);
  if (!second.functions.empty() && freshness.share > 0.5 &&
      profile::freshness(second, records.applied).share == 0) {
    throw no_effect(variant.name, "no function took its context-sensitive profile");
  }
  return freshness;
}

void require_edits(const Variant& variant, const std::vector<builder::CallRecord>& calls) {
  const auto require = [&](const std::string& glob, const std::string& kind) {
    if (std::ranges::any_of(calls, [&](const auto& call) { return has(call.edits, glob); })) return;
    throw no_effect(variant.name, "no " + kind + " matches '" + glob + "'",
                    "Correct the glob in [variant." + variant.name + "].");
  };
  for (const CompileEdit& edit : variant.recipe.compile_edits)
    require(edit.files, "compiled C or C++ file");
  for (const LinkEdit& edit : variant.recipe.link_edits) require(edit.program, "link's output");
}

void apply_bolt(const Build& build) {
  const fs::path program = build.record.program;
  builder::Finishing(build.area).replace(program, [&](const fs::path& from, const fs::path& to) {
    toolchain::bolt_optimise(from, build.recipe.trained.bolt_profile, to);
  });
  if (!profile::inspect_binary(program).value_or(BinaryTraits()).bolted)
    throw no_effect(build.record.name, "BOLT left no mark");
}

bool is_fresh(const Build& build, const Project& project) {
  const auto& freshness = build.record.freshness;
  return !freshness || (freshness->share >= project.train.min_freshness && freshness->share > 0);
}

}  // namespace

Build verified(const Variant& variant, const builder::Built& built, const Project& project,
               const Toolchains& toolchains) {
  const Recipe& recipe = variant.recipe;
  Build build{.recipe = recipe,
              .record = {.name = variant.name,
                         .program = built.program,
                         .steps = step_names(recipe),
                         .build_time = built.records.time,
                         .is_own = variant.is_own,
                         .recipe = recipe.digest()},
              .folder = built.area.link(),
              .libraries = runner::shared_libraries(built.area.link()),
              .area = built.area,
              .levels = built.records.levels,
              .calls = built.records.calls};
  require_edits(variant, build.calls);
  // The C code of a crate has a caveat of its own.
  if (recipe.instrument && !toolchains.of(recipe).compilers().rust)
    require_no_bypassed_code(build, project.source);
  if (recipe.uses_profile()) build.record.freshness = judge_profile(variant, built.records);
  if (recipe.has_lto()) {
    if (!built.records.linked_bitcode)
      throw no_effect(variant.name, "no link had code for link-time optimisation");
    if (!recipe.is_only_timed && toolchains.of(recipe).has_fat_lto())
      builder::Finishing(build.area).remove_bitcode_from_archives();
  }
  if (!recipe.trained.bolt_profile.empty() && is_fresh(build, project)) apply_bolt(build);
  build.record_sizes();
  return build;
}

void require_fresh(const Build& build, const Project& project) {
  if (is_fresh(build, project)) return;
  const std::string loss = describe_loss(build.record.freshness.value_or(Freshness()));
  const auto manifest = store::ProfileStore(project.profiles).find_manifest();
  const bool is_stored = is_inside(build.recipe.trained.profile, project.profiles);
  if (is_stored && manifest && manifest->project != project.name) {
    throw Failure(
        ErrorCode::foreign_profile,
        fmt::format("the stored profile is of the project '{}': only {}", manifest->project, loss),
        "Run pgo-train, or point 'profiles' at this project's folder.");
  }
  const std::string threshold = fmt::format("The threshold is {:g}% (min_freshness in [train]).",
                                            100 * project.train.min_freshness);
  if (is_stored) {
    throw Failure(ErrorCode::stale_profile,
                  "the stored profile is stale, or another program's: only " + loss,
                  "Run pgo-train. " + threshold);
  }
  throw Failure(
      ErrorCode::stale_profile,
      "the profile that was just trained does not fit " + build.record.name + ": only " + loss,
      "Leave the source alone while pgo runs. " + threshold);
}

Findings findings_of(const std::vector<Build>& builds, const Toolchains& toolchains) {
  Findings findings;
  const auto add = [&](FindingCode code, const std::string& message) {
    if (find_by(findings, &Finding::code, code) == nullptr) findings.push_back({code, message});
  };
  for (const Build& build : builds) {
    const VariantRecord& record = build.record;
    if (record.freshness && record.freshness->share < 0.999)
      add(FindingCode::partly_stale,
          "In " + record.name + ", " + describe_loss(*record.freshness) + ".");
    if (build.levels == std::set<std::string>{"0"} && !record.is_own) {
      add(FindingCode::not_optimised,
          "The project compiles without optimisation, so a profile can do little. Give its build "
          "-O2.");
    }
    if (build.recipe.has_lto() && !toolchains.of(build.recipe).has_fat_lto() &&
        std::ranges::any_of(builder::static_libraries(build.folder), builder::has_bitcode)) {
      add(FindingCode::bitcode_in_library,
          "The static libraries of " + record.name +
              " hold bitcode, so do not ship them. Clang 18 and later avoid this.");
    }
  }
  return findings;
}

}  // namespace pgokit::engine
