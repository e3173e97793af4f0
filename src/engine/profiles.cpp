#include "engine/profiles.hpp"

#include "builder/finishing.hpp"
#include "engine/configurations.hpp"
#include "recipe/names.hpp"
#include "runner/runner.hpp"
#include "store/profile_store.hpp"
#include "support/digest.hpp"
#include "toolchain/bolt.hpp"
#include "train/identity.hpp"
#include "train/merge.hpp"

namespace pgokit::engine {
namespace {

// Renames a profile to what it would be stored as.
fs::path named_by_digest(const fs::path& draft) {
  fs::path file = draft.parent_path() / store::ProfileStore::name_for(draft);
  fs::remove_all(file);
  fs::rename(draft, file);
  return file;
}

// Those in which the configurations have at least a tenth of their counts.
std::set<std::string> hottest_functions(const Collected& collected,
                                        const std::vector<std::string>& configurations) {
  std::set<std::string> names;
  for (const train::ConfigurationProfile& each : collected.training.profiles) {
    if (!has_name_of(configurations, each.configuration.name)) continue;
    for (const profile::Function& function : toolchain::read_profile(each.file).functions) {
      if (function.weight() * 10 >= each.count) names.insert(function.name);
    }
  }
  return names;
}

ProfileSpec spec_of(const Recipe& recipe) { return recipe.profile.value_or(ProfileSpec()); }

}  // namespace

const Collected& Profiles::plain() {
  if (plain_) return *plain_;
  make_empty_directory(folder());
  return plain_.emplace(collector_.collect({}, context_.workspace.training()));
}

fs::path Profiles::draft(const Recipe& recipe, const std::string& name) const {
  return folder() / (name + toolchains_.of(recipe).profile_extension());
}

const Collected& Profiles::counts_for(const Variant& variant) {
  const Collected& usual = plain();
  Collection collection = collector_.collection_for(variant);
  std::erase_if(collection.added, [&](const std::string& name) {
    return std::ranges::any_of(usual.training.profiles, [&](const auto& each) {
      return is_name_of(name, each.configuration.name);
    });
  });
  if (collection.recipe == Recipe() && collection.added.empty()) return usual;
  const std::string key =
      Digest().add(collection.recipe.digest(), shell_line(collection.added)).hex();
  if (!counts_.contains(key)) counts_[key] = collector_.collect(collection, folder() / key);
  return counts_.at(key);
}

std::vector<Contribution> Profiles::merge(const Collected& collected, const Recipe& recipe,
                                          const fs::path& output) const {
  context_.progress.stage(Stage::merging, "the profiles");
  const ProfileSpec spec = spec_of(recipe);
  const std::set<std::string> only(spec.only.begin(), spec.only.end());
  std::vector<train::ConfigurationProfile> profiles;
  for (const train::ConfigurationProfile& each : collected.training.profiles) {
    if (!only.empty() && !only.contains(each.configuration.name)) continue;
    profiles.push_back(each);
    for (const auto& [name, factor] : spec.weights) {
      if (is_name_of(name, each.configuration.name)) profiles.back().weight *= factor;
    }
  }
  const toolchain::Toolchain& toolchain = toolchains_.of(recipe);
  TrainSettings settings = context_.project.train;
  settings.normalize &= !spec.is_summed;
  auto contributions = train::merge_profiles(profiles, settings, toolchain, output,
                                             context_.options.jobs, context_.workspace.cache());
  if (!spec.withheld.empty())
    toolchain.withhold(output, hottest_functions(collected, spec.withheld));
  return contributions;
}

// Most steps leave the profile as it is, so their recipes share one.
const Profiles::Merged& Profiles::first_profile(const Variant& variant) {
  Recipe deciding = collector_.collection_for(variant).recipe;
  deciding.profile.emplace(spec_of(variant.recipe)).has_second_round = false;
  const std::string key = deciding.digest();
  if (!first_profiles_.contains(key)) {
    const fs::path output = draft(deciding, "merged");
    auto contributions = merge(counts_for(variant), deciding, output);
    first_profiles_[key] = {named_by_digest(output), std::move(contributions)};
  }
  return first_profiles_.at(key);
}

std::vector<Contribution> Profiles::contributions(const Recipe& recipe) {
  const Variant weighed{.recipe = {.profile = spec_of(recipe)}};
  std::vector<Contribution> all = first_profile(weighed).contributions;
  const auto& profiles = counts_for(weighed).training.profiles;
  const auto identities = train::identities_of(context_.project, profiles);
  for (size_t index = 0; index < all.size(); ++index) all[index].identity = identities.at(index);
  return all;
}

// Instruments the optimised build once more, after inlining, and adds those counts.
fs::path Profiles::add_second_round(const Variant& variant) {
  const Recipe& recipe = variant.recipe;
  Collection collection = collector_.collection_for(variant);
  collection.recipe = recipe;
  collection.recipe.bolt = false;
  collection.recipe = collection.recipe.only_timed();
  collection.recipe.instrument = recipe.trained.counting;
  const fs::path second = draft(recipe, "second");
  merge(collector_.collect(collection, folder() / "second-round"), recipe, second);
  train::merge_once(toolchains_.of(recipe), {{recipe.trained.profile}, {second}},
                    draft(recipe, "merged"), recipe.trained.protect_untrained, 1,
                    context_.workspace.cache());
  return named_by_digest(draft(recipe, "merged"));
}

fs::path Profiles::train_bolt(const Variant& variant) {
  const std::vector<train::ConfigurationProfile>& runs = plain().training.profiles;
  const Build build = builds_.build_however_stale(variant);
  builds_.forget(variant.name);  // since its program is about to be replaced
  context_.progress.stage(Stage::training, "BOLT");
  const fs::path counts = folder() / "bolt-counts";
  make_empty_directory(counts);
  const builder::Finishing finishing(build.area);
  finishing.replace(build.record.program, [&](const fs::path& from, const fs::path& to) {
    toolchain::bolt_instrument(from, counts, to);
  });
  runner::Subject subject = build.subject();
  subject.folder = folder() / "bolt";
  runner::Runner runner(context_.project);
  for (const train::ConfigurationProfile& each : runs)
    runner.run(each.configuration, {&subject}, {.phase = Phase::train});
  finishing.undo();
  toolchain::bolt_merge(counts, folder() / "merged.fdata");
  return named_by_digest(folder() / "merged.fdata");
}

Variant Profiles::train(Variant variant) {
  Recipe& recipe = variant.recipe;
  const std::string key = recipe.untrained().digest();
  if (!trained_.contains(key)) {
    Variant whole{variant.name, recipe.untrained(), variant.is_own};
    TrainedFiles& files = whole.recipe.trained;
    if (recipe.profile) {
      files = {.profile = first_profile(whole).file,
               .counting = counts_for(whole).counting,
               .protect_untrained = context_.project.train.protect_untrained};
      if (recipe.profile->has_second_round) files.profile = add_second_round(whole);
    }
    if (recipe.bolt) files.bolt_profile = train_bolt(whole);
    trained_[key] = files;
  }
  recipe.trained = trained_.at(key);
  return variant;
}

}  // namespace pgokit::engine
