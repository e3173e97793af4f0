#include "commands/train.hpp"

#include <fmt/format.h>

#include "config/matrix.hpp"
#include "process/interrupt.hpp"
#include "recipe/names.hpp"
#include "store/profile_store.hpp"
#include "support/text.hpp"
#include "train/merge.hpp"

namespace pgokit::commands {
namespace {

Findings training_findings(const Project& project, const engine::Collected& plain) {
  Findings findings = plain.training.findings;
  for (const auto& workload : project.workloads) {
    if (!config::takes_part(*workload, Phase::train)) continue;
    const bool can_list = config::can_list_in_full(*workload, Phase::train);
    const double all =
        can_list ? static_cast<double>(config::every_training_configuration(*workload).size())
                 : config::cell_count(*workload, Phase::train);
    const size_t trained = config::configuration_count(*workload, Phase::train);
    if (static_cast<double>(trained) == all) continue;
    findings.push_back(
        {FindingCode::pairwise_training,
         fmt::format("{} was trained on {} of its {:.7g} configurations, which have every "
                     "pair of values.{}",
                     workload->name, trained, all,
                     can_list ? " cover = \"full\" trains on all." : "")});
  }
  if (plain.is_partial) {
    findings.push_back({FindingCode::partial_training,
                        "The stored profile is of only the configurations that --only selects."});
  }
  return findings;
}

// Nothing if the default is to be chosen. No choice by name brings back a broken variant.
std::optional<Variant> variant_to_choose(const engine::Engine& engine,
                                         const choice::Catalog& catalog,
                                         const std::vector<std::string>& named) {
  auto variant = only_one_named(catalog, named);
  const choice::Choice choice(engine.project(), engine.toolchains, catalog);
  if (variant && !choice.is_broken(variant->recipe)) return variant;
  variant = catalog.chosen();
  if (variant && variant->name.ends_with(choice::retrained_suffix))
    variant->name = name_of(variant->recipe);
  return variant;
}

}  // namespace

Recipe model_for(const std::optional<Variant>& chosen) {
  return chosen && chosen->recipe.has_steps() ? chosen->recipe : Recipe().with_profile();
}

std::optional<Variant> only_one_named(const choice::Catalog& catalog,
                                      const std::vector<std::string>& named) {
  auto variants = map_to_vector(named, [&](const auto& name) { return catalog.untrained(name); });
  std::erase_if(variants,
                [](const Variant& each) { return each.is_own || !each.recipe.has_steps(); });
  return variants.size() == 1 ? std::optional(variants.front()) : std::nullopt;
}

std::vector<Variant> others_to_train(const Project& project, const choice::Catalog& catalog,
                                     const std::vector<std::string>& named, const Recipe& model) {
  std::vector<Variant> variants;
  // Asking for one variant's profile does not take away another's.
  if (!named.empty()) variants = catalog.stored_built_ins();
  for (const std::string& name : named) variants.push_back(catalog.untrained(name));
  std::erase_if(variants,
                [](const Variant& each) { return each.is_own || !each.recipe.has_steps(); });
  for (const OwnVariant& own : project.variants) {
    if (own.optimize) variants.push_back(catalog.optimised_like(own, model));
  }
  return variants;
}

std::vector<Variant> variants_to_train(const engine::Engine& engine, const choice::Catalog& catalog,
                                       const std::vector<std::string>& named) {
  const auto chosen = variant_to_choose(engine, catalog, named);
  std::vector<Variant> variants =
      others_to_train(engine.project(), catalog, named, model_for(chosen));
  for (const auto& variant : {chosen, catalog.contender()}) {
    if (variant) variants.push_back(*variant);
  }
  return variants;
}

std::optional<std::string> loss_by_narrowing(engine::Engine& engine, const Manifest& stored) {
  const engine::Collected& plain = engine.profiles.plain();
  if (!plain.is_partial && !choice::is_other_config(engine.project(), stored.config))
    return std::nullopt;
  std::set<std::string> trained;
  for (const train::ConfigurationProfile& each : plain.training.profiles)
    trained.insert({each.configuration.name, configuration_tag(each.configuration.name)});
  auto lost = map_to_vector(stored.configurations, &Contribution::name);
  std::erase_if(lost, [&](const std::string& name) {
    return trained.contains(name) ||
           trained.contains(name.substr(std::min(name.rfind(" #"), name.size())));
  });
  if (lost.empty()) return std::nullopt;
  return (plain.is_partial ? "--only" : engine.project().file.filename().string()) +
         " leaves out " + some_of(lost) + ", which the stored profile has";
}

Findings store_training(engine::Engine& engine, choice::Choice& choice, const Recipe& model,
                        const std::vector<Variant>& variants) {
  engine::Profiles& profiles = engine.profiles;
  choice.replace_training(profiles.train(*built_in_variant(pgo_variant)).recipe,
                          profiles.contributions(model));
  for (const Variant& variant : variants) choice.store(profiles.train(variant));
  return training_findings(engine.project(), profiles.plain());
}

TrainResult train(engine::Engine& engine, const std::vector<std::string>& named) {
  const Project& project = engine.project();
  const choice::Catalog catalog(project, engine.toolchains);
  const auto chosen = variant_to_choose(engine, catalog, named);
  const auto variants = variants_to_train(engine, catalog, named);
  store::ProfileStore(project.profiles).require_writable();
  if (const auto loss = loss_by_narrowing(engine, catalog.manifest())) {
    throw UsageError(
        ErrorCode::partial_profile, *loss + ", so nothing was stored",
        "Train on them all: what is up to date is not run again. For a profile of only "
        "these, set 'profiles' to another folder.");
  }

  choice::Choice choice(project, engine.toolchains, catalog);
  Findings findings = store_training(engine, choice, model_for(chosen), variants);
  const auto contender = catalog.contender();
  if (contender && (!chosen || contender->recipe != chosen->recipe))
    choice.set_contender(engine.profiles.train(*contender));
  if (chosen) {
    choice.choose(engine.profiles.train(*chosen));
  } else {
    choice.choose_default(engine.profiles.train(*built_in_variant(pgo_variant)));
  }
  if (const auto refused = only_one_named(catalog, named);
      refused && choice.is_broken(refused->recipe)) {
    findings.push_back(
        {FindingCode::held,
         refused->name +
             " is not chosen, because its last comparison failed. Mend the cause, then run: " +
             shell_line({"pgo", "bench", "--variants", refused->name})});
  }
  process::throw_if_interrupted();
  choice.save(engine.context.workspace.new_profiles());

  if (const auto suggestion = train::suggest_smaller_set(engine.profiles.plain().training.profiles))
    findings.push_back(*suggestion);
  const Manifest& manifest = choice.manifest();
  return {project.profiles / manifest.profile.file, manifest, findings, engine.times.totals()};
}

TrainResult train(const Options& options, Progress& progress) {
  engine::Engine engine(load_project(options), options.engine, progress);
  return train(engine, options.variants);
}

}  // namespace pgokit::commands
