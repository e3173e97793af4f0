#include "pipeline/forge.hpp"

#include "runner/runner.hpp"
#include "model/json.hpp"
#include "pipeline/recipes.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "toolchain/bolt.hpp"
#include "train/identity.hpp"
#include "train/merge.hpp"

namespace pgokit::pipeline {
namespace {

// Renames a profile to what it would be stored as.
std::string settle(const fs::path& draft) {
  const fs::path file = draft.parent_path() / store::ProfileStore::name_for(draft);
  fs::remove_all(file);
  fs::rename(draft, file);
  return file.filename();
}

// Those in which the configurations have at least a tenth of their counts.
std::set<std::string> hottest_functions(const Collected& collected,
                                        const std::vector<std::string>& configurations) {
  std::set<std::string> names;
  for (const train::ConfigurationProfile& each : collected.training.profiles) {
    if (!has(configurations, each.configuration.name)) continue;
    for (const profile::Function& function : toolchain::read_profile(each.file).functions) {
      if (function.weight() * 10 >= each.count) names.insert(function.name);
    }
  }
  return names;
}

}  // namespace

std::vector<std::string> added_configurations(const Candidate& candidate) {
  std::vector<std::string> names = candidate.withheld;
  for (const auto& [name, factor] : candidate.weights) names.push_back(name);
  return names;
}

std::string instrumented_name(const std::string& owner, const std::vector<std::string>& steps) {
  std::vector<std::string> parts = {instrumented_variant};
  if (!owner.empty()) parts.push_back(owner);
  append(parts, steps);
  return join(parts, "+");
}

Forge::Forge(const Session& session) : session_(session), plain_(collect_profiles(session)) {
  make_empty_directory(folder());
}

fs::path Forge::draft(const std::string& owner, const std::string& name) const {
  return folder() / (name + session_.toolchain(owner).profile_extension());
}

const Collected& Forge::counts_for(const Candidate& candidate, const std::string& owner) {
  const auto steps = reshaping_steps(session_.toolchain(owner), candidate);
  auto added = added_configurations(candidate);
  std::erase_if(added, [&](const std::string& name) {
    return std::ranges::any_of(plain_.training.profiles,
                               [&](const auto& each) { return each.configuration.name == name; });
  });
  if (steps.empty() && added.empty() && owner.empty()) return plain_;
  const std::string name = instrumented_name(owner, steps);
  const std::string key = Digest().add(name, shell_line(added)).hex();
  if (!others_.contains(key)) {
    others_[key] =
        collect_profiles(session_, {name, {.steps = steps, .owner = owner}, folder() / key, added});
  }
  return others_.at(key);
}

std::vector<Contribution> Forge::merge(const Collected& collected, const Candidate& candidate,
                                       const std::string& owner, const fs::path& output) const {
  session_.progress.stage(Stage::merging, "the profiles");
  std::vector<train::ConfigurationProfile> profiles = collected.training.profiles;
  for (train::ConfigurationProfile& each : profiles) {
    const auto factor = candidate.weights.find(each.configuration.name);
    if (factor != candidate.weights.end()) each.weight *= factor->second;
  }
  const toolchain::Toolchain& toolchain = session_.toolchain(owner);
  TrainSettings settings = session_.project.train;
  settings.normalize &= !candidate.has(step::sum);
  auto shares = train::merge_profiles(profiles, settings, toolchain, output, session_.options.jobs,
                                      session_.workspace.cache());
  if (!candidate.withheld.empty())
    toolchain.withhold(output, hottest_functions(collected, candidate.withheld));
  return shares;
}

// Most steps leave the profile as it is, so their candidates share one.
std::string Forge::first_profile(const Collected& collected, const Candidate& candidate,
                                 const std::string& owner) {
  const Candidate weighed{
      {candidate.has(step::sum) ? step::sum : ""}, candidate.weights, candidate.withheld};
  std::string& name = first_profiles_[{&collected, json_text(weighed)}];
  if (name.empty()) {
    auto shares = merge(collected, candidate, owner, draft(owner, "merged"));
    name = settle(draft(owner, "merged"));
    merged_[name] = std::move(shares);
  }
  return name;
}

std::vector<Contribution> Forge::contributions(const Candidate& candidate) {
  const Collected& collected = counts_for(candidate, {});
  std::vector<Contribution> all = merged_.at(train(candidate).profile);
  train::WorkIdentifier identifier(session_.project);
  for (size_t index = 0; index < all.size(); ++index) {
    all[index].identity = identifier.identify(collected.training.profiles.at(index).configuration);
  }
  return all;
}

Recipe Forge::recipe(const TrainedVariant& variant, const std::string& owner) const {
  return recipe_for(owner, variant, folder(), session_.project.train.protect_untrained);
}

// Instruments the optimised build once more, after inlining, and adds those counts.
std::string Forge::add_context(const TrainedVariant& variant, const std::string& owner) const {
  Recipe instrumented = recipe(variant, owner);
  instrumented.instrument = variant.counting;
  instrumented.is_only_timed = true;
  std::erase(instrumented.steps, step::bolt);
  const Collected collected = collect_profiles(
      session_, {instrumented_name(owner, {step::context}), instrumented, folder() / step::context,
                 added_configurations(variant.candidate)});
  merge(collected, variant.candidate, owner, draft(owner, "context"));
  train::merge_once(session_.toolchain(owner),
                    {{folder() / variant.profile}, {draft(owner, "context")}},
                    draft(owner, "merged"), session_.project.train.protect_untrained, 1,
                    session_.workspace.cache());
  return settle(draft(owner, "merged"));
}

std::string Forge::train_bolt(const TrainedVariant& variant, const std::string& owner) const {
  const Variant built = build_recipe(session_, owner.empty() ? variant.candidate.name() : owner,
                                     recipe(variant, owner));
  session_.progress.stage(Stage::training, "BOLT");
  const fs::path counts = folder() / "bolt-counts";
  make_empty_directory(counts);
  finishing_of(built).replace(built.record.program, [&](const fs::path& from, const fs::path& to) {
    toolchain::bolt_instrument(from, counts, to);
  });
  runner::Subject subject = built.subject();
  subject.folder = folder() / "bolt";
  runner::Runner runner(session_.project);
  for (const train::ConfigurationProfile& each : plain_.training.profiles) {
    runner.run(each.configuration, {&subject}, {.phase = Phase::train});
  }
  finishing_of(built).undo();
  toolchain::bolt_merge(counts, folder() / "merged.fdata");
  return settle(folder() / "merged.fdata");
}

TrainedVariant Forge::train(const Candidate& candidate, const std::string& owner) {
  const std::string key = owner + "/" + candidate.name();
  if (trained_.contains(key)) return trained_.at(key);
  TrainedVariant variant{.candidate = candidate, .compiler = session_.compilers(owner).id};
  if (candidate.has(step::profile)) {
    const Collected& collected = counts_for(candidate, owner);
    variant.counting = collected.counting;
    variant.profile = first_profile(collected, candidate, owner);
  }
  if (candidate.has(step::context)) variant.profile = add_context(variant, owner);
  if (candidate.has(step::bolt)) variant.bolt_profile = train_bolt(variant, owner);
  return trained_[key] = variant;
}

}  // namespace pgokit::pipeline
