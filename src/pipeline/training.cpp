#include "pipeline/training.hpp"

#include <fmt/core.h>

#include "config/matrix.hpp"
#include "pipeline/recipes.hpp"
#include "process/interrupt.hpp"
#include "support/digest.hpp"
#include "train/merge.hpp"

namespace pgokit::pipeline {
namespace {

Findings training_findings(const Session& session, const train::Training& training) {
  Findings findings = training.findings;
  for (const auto& workload : session.project.workloads) {
    if (!config::takes_part(*workload, Phase::train)) continue;
    const double all =
        config::can_list_in_full(*workload, Phase::train)
            ? static_cast<double>(config::every_training_configuration(*workload).size())
            : config::cell_count(*workload, Phase::train);
    const size_t trained = config::configuration_count(*workload, Phase::train);
    if (static_cast<double>(trained) == all) continue;
    findings.push_back(
        {FindingCode::pairwise_training,
         fmt::format("{} was trained on {} of its {:.7g} configurations, which have every "
                     "pair of values.{}",
                     workload->name, trained, all,
                     config::can_list_in_full(*workload, Phase::train)
                         ? " cover = \"full\" trains on all."
                         : "")});
  }
  if (!session.options.only.empty()) {
    findings.push_back({FindingCode::partial_training,
                        "The stored profile is of only the configurations that --only selects."});
  }
  return findings;
}

Candidate supported_part(Candidate candidate, const toolchain::Toolchain& toolchain) {
  if (candidate.has(step::full_lto) && !toolchain.has_step(step::full_lto))
    candidate = candidate.with(step::lto);
  std::erase_if(candidate.steps, [&](const std::string& name) {
    return name != step::profile && !toolchain.has_step(name);
  });
  return candidate;
}

}  // namespace

Candidate standing_choice(const Session& session, bool may_replace) {
  std::vector<Candidate> named;
  for (const std::string& name : session.options.variants) {
    const auto candidate = candidate_of(session, name);
    if (candidate && name != release_variant && owner_of(session, name).empty())
      named.push_back(*candidate);
  }

  // What won with another compiler says little about this one.
  const auto manifest = session.profiles.find_manifest();
  const bool carries_over = manifest && manifest->project == session.project.name &&
                            manifest->compiler.family == session.compilers().id.family;
  if (named.size() == 1 && (may_replace || !carries_over)) return named.front();
  const auto stored = candidate_of(session, carries_over ? manifest->chosen : pgo_variant);
  return supported_part(stored.value_or(*built_in_candidate(pgo_variant)), session.toolchain());
}

std::vector<WantedVariant> variants_to_store(const Session& session, const Candidate& chosen) {
  std::vector<std::string> names = session.options.variants;
  // Asking for one variant's profile does not take away another's.
  const auto earlier = names.empty() ? std::nullopt : session.profiles.find_manifest();
  if (earlier && earlier->compiler.family == session.compilers().id.family) {
    for (const auto& [name, variant] : earlier->variants) {
      if (built_in_candidate(name) != nullptr) names.push_back(name);
    }
  }
  std::vector<WantedVariant> wanted = {{chosen.name(), chosen}};
  for (const std::string& name : names) {
    const auto candidate = candidate_of(session, name);
    if (candidate && owner_of(session, name).empty()) wanted.push_back({name, *candidate});
  }
  for (const VariantSettings& own : session.project.variants) {
    if (own.optimize)
      wanted.push_back({own.name, supported_part(chosen, session.toolchain(own.name)), own.name});
  }
  return wanted;
}

TrainResult store_profiles(const Session& session, Forge& forge, const Candidate& chosen) {
  const Project& project = session.project;
  const TrainedVariant plain = forge.train(*built_in_candidate(pgo_variant));
  Candidate weighed{plain.candidate.steps, chosen.weights, chosen.withheld};
  if (chosen.has(step::sum)) weighed = weighed.with(step::sum);
  Manifest manifest{.project = project.name,
                    .compiler = plain.compiler,
                    .build = {project.build.system, project.build.args, project.build.targets},
                    .profile = {.file = plain.profile,
                                .digest = digest_of_path(forge.folder() / plain.profile),
                                .counting = plain.counting,
                                .normalized = project.train.normalize,
                                .protect_untrained = project.train.protect_untrained},
                    .configurations = forge.contributions(weighed),
                    .chosen = chosen.name()};
  for (const auto& [name, candidate, owner] : variants_to_store(session, chosen))
    manifest.variants[name] = forge.train(candidate, owner);
  const auto earlier = session.profiles.find_manifest();
  if (earlier && earlier->chosen == manifest.chosen) manifest.held_because = earlier->held_because;

  // The CMake module runs no BOLT, so has no use for the relocations that it needs.
  Recipe portable = recipe_for({}, manifest.variants.at(manifest.chosen), "{profiles}",
                               project.train.protect_untrained);
  std::erase(portable.steps, step::bolt);
  manifest.flags = session.toolchain().flags(portable);

  process::throw_if_interrupted();
  session.profiles.save(manifest, forge.folder());
  return {session.profiles.path_of(manifest), manifest,
          training_findings(session, forge.plain().training)};
}

TrainResult train(const Session& session) {
  const Candidate chosen = standing_choice(session, true);
  Forge forge(session);
  TrainResult result = store_profiles(session, forge, chosen);
  if (const auto suggestion = train::suggest_smaller_set(forge.plain().training.profiles))
    result.findings.push_back(*suggestion);
  result.time_spent = session.progress.totals();
  return result;
}

}  // namespace pgokit::pipeline
