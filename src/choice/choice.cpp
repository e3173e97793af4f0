#include "choice/choice.hpp"

#include "config/matrix.hpp"
#include "model/json.hpp"
#include "recipe/names.hpp"
#include "report/committed_text.hpp"
#include "store/profile_store.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"
#include "verdict/decision.hpp"

namespace pgokit::choice {
namespace {

using verdict::Verdict;

std::string key_of(const Recipe& recipe) { return recipe.untrained().digest(); }

bool is_recipe_of(const std::optional<Variant>& variant, const Recipe& recipe) {
  return variant && key_of(variant->recipe) == key_of(recipe);
}

// The CMake module runs no BOLT, so has no use for the relocations that it needs.
Flags flags_for_the_module(Recipe recipe, const toolchain::Toolchain& toolchain) {
  recipe.bolt = false;
  if (recipe.uses_profile())
    recipe.trained.profile = "{profiles}" / recipe.trained.profile.filename();
  return toolchain.flags(recipe);
}

size_t timed_configurations(const Project& project) {
  size_t count = 0;
  for (const auto& workload : project.workloads) {
    if (config::takes_part(*workload, Phase::eval))
      count += config::configuration_count(*workload, Phase::eval);
  }
  return count;
}

}  // namespace

bool is_other_config(const Project& project, const std::string& name) {
  return name != project.file.filename() && fs::is_regular_file(project.root / name);
}

bool can_be_chosen(const Recipe& recipe) {
  return recipe.prebuilt.empty() && recipe.revision.empty() && !recipe.instrument;
}

Choice::Choice(const Project& project, const engine::Toolchains& toolchains, const Catalog& catalog)
    : project_(project),
      toolchains_(toolchains),
      catalog_(catalog),
      manifest_(catalog.manifest()) {}

const StoredVerdict* Choice::verdict_on(const Recipe& recipe) const {
  const auto entry = manifest_.verdicts.find(key_of(recipe));
  return entry == manifest_.verdicts.end() ? nullptr : &entry->second;
}

std::string Choice::build_of(const Recipe& trained) const {
  const CompilerId& compiler = toolchains_.compilers(trained).id;
  return Digest().add("recipe", trained.digest()).add(compiler.family, compiler.series()).hex();
}

bool Choice::is_measured(const Recipe& trained) const {
  const StoredVerdict* verdict = verdict_on(trained);
  return verdict != nullptr && verdict->judgement == Judgement::ship &&
         verdict->build == build_of(trained);
}

std::optional<std::string> Choice::why_too_narrow_for(const Recipe& recipe) const {
  // 0.3.0 stored only the reason for a hold.
  const StoredVerdict unlisted{.config = manifest_.config};
  const bool has_unlisted_hold = manifest_.verdicts.empty() && !manifest_.held_because.empty();
  const StoredVerdict* verdict = has_unlisted_hold ? &unlisted : verdict_on(recipe);
  if (verdict == nullptr || verdict->judgement == Judgement::ship) return std::nullopt;
  if (is_other_config(project_, verdict->config))
    return "is held on the workloads of " + verdict->config + ", so only those can clear it";
  if (timed_configurations(project_) >= verdict->configurations) return std::nullopt;
  return "is held on " + count_of(verdict->configurations, "configuration") +
         ", so fewer cannot clear it. If the others are gone for good, remove profiles/";
}

bool Choice::is_broken(const Recipe& recipe) const {
  const StoredVerdict* verdict = verdict_on(recipe);
  return verdict != nullptr && verdict->judgement == Judgement::broken;
}

void Choice::require_unbroken(const Variant& variant) const {
  if (!is_broken(variant.recipe)) return;
  throw Failure(ErrorCode::broken_variant,
                variant.name + " is not built, because its last comparison failed. " +
                    verdict_on(variant.recipe)->reason,
                "Mend the cause, and let a comparison pass: " +
                    shell_line({"pgo", "run", "--variants", variant.name}));
}

void Choice::replace_training(const Recipe& plain, std::vector<Contribution> contributions) {
  const BuildSettings& build = project_.build;
  has_new_training_ = true;
  manifest_.project = project_.name;
  manifest_.compiler = toolchains_.compilers().id;
  report::CommittedText committed(project_);
  manifest_.build = {build.system, build.args, build.targets};
  for (std::string& word : manifest_.build.args) word = committed.argument(word);
  for (std::string& target : manifest_.build.targets) target = committed.sentence(target);
  for (Contribution& each : contributions) each.name = committed.configuration(each.name);
  manifest_.profile = {.file = plain.trained.profile.filename(),
                       .digest = digest_of_path(plain.trained.profile),
                       .counting = plain.trained.counting,
                       .normalized = project_.train.normalize,
                       .protect_untrained = plain.trained.protect_untrained};
  manifest_.configurations = std::move(contributions);
  manifest_.config = project_.file.filename();
  manifest_.variants.clear();
  manifest_.contender.clear();
}

void Choice::store(const Variant& trained) {
  if (!trained.recipe.has_steps()) return;
  manifest_.variants[trained.name] =
      stored_form(trained.recipe, toolchains_.compilers(trained.recipe).id);
}

void Choice::choose(const Variant& trained) {
  const Recipe& recipe = trained.recipe;
  const StoredVerdict* verdict = verdict_on(recipe);
  if (verdict != nullptr) {
    manifest_.held_because = verdict->judgement == Judgement::ship ? "" : verdict->reason;
  } else if (manifest_.chosen != trained.name) {
    manifest_.held_because.clear();
  }
  store(trained);
  fell_back_ = false;
  if (!manifest_.has_training()) manifest_.compiler = toolchains_.compilers().id;
  if (manifest_.contender == trained.name) manifest_.contender.clear();
  manifest_.chosen = trained.name;
  manifest_.measured = is_measured(recipe) && !recipe.bolt;  // which the module leaves out
  manifest_.needs_pgo_build = recipe.settings() != Recipe() ||
                              !toolchains_.compilers().id.reads_profiles_of(manifest_.compiler);
  manifest_.flags = manifest_.needs_pgo_build || !recipe.has_steps()
                        ? Flags()
                        : flags_for_the_module(recipe, toolchains_.of(recipe));
}

void Choice::choose_default(const Variant& pgo) {
  const StoredVerdict* verdict = verdict_on(pgo.recipe);
  if (verdict == nullptr || verdict->judgement == Judgement::ship) return choose(pgo);
  fall_back_to_release(verdict->reason);
}

void Choice::set_contender(const Variant& trained) {
  store(trained);
  manifest_.contender = trained.name;
}

void Choice::fall_back_to_release(const std::string& reason) {
  fell_back_ = true;
  manifest_.chosen = release_variant;
  manifest_.held_because = reason;
  manifest_.flags = {};
  manifest_.measured = manifest_.needs_pgo_build = false;
}

void Choice::set_verdict(const Variant& variant, Judgement judgement, const std::string& reason,
                         bool is_harmful) {
  const Recipe& recipe = variant.recipe;
  StoredVerdict verdict{variant.name,
                        judgement,
                        reason,
                        build_of(recipe),
                        project_.file.filename(),
                        is_harmful ? timed_configurations(project_) : 0};
  // A narrower verdict must not make the earlier one easier to clear.
  if (const StoredVerdict* earlier = verdict_on(recipe);
      earlier != nullptr && why_too_narrow_for(recipe)) {
    verdict.config = earlier->config;
    verdict.configurations = std::max(verdict.configurations, earlier->configurations);
  }
  manifest_.verdicts[key_of(recipe)] = verdict;
  if (judgement == Judgement::ship) return;
  if (is_recipe_of(catalog_.contender(), recipe)) manifest_.contender.clear();
  if (is_recipe_of(catalog_.chosen(), recipe)) fall_back_to_release(reason);
}

// The error's own words may have paths of this machine, and the manifest is committed.
void Choice::record(const engine::Fault& fault) {
  if (!can_be_chosen(fault.variant.recipe) || fault.variant.recipe == Recipe()) return;
  set_verdict(fault.variant, Judgement::broken,
              fault.variant.name + " crashed or gave wrong output (" + name_of(fault.code) + ").",
              true);
}

bool Choice::record(const verdict::Analysis& analysis, const std::vector<Variant>& compared,
                    bool hold_means_release) {
  const Run& run = *analysis.run;
  if (run.scope == Scope::placeholder) return fell_back_;
  const Variant* shipped = nullptr;
  for (const verdict::Overall& overall : analysis.overall) {
    const Variant& variant = *find_by(compared, &Variant::name, overall.variant);
    if (!can_be_chosen(variant.recipe) || variant.recipe == Recipe()) continue;
    if (is_broken(variant.recipe)) {
      if (run.scope != Scope::whole || why_too_narrow_for(variant.recipe)) continue;
      manifest_.verdicts.erase(key_of(variant.recipe));
    }
    // That a variant gains nothing counts only if no better one was found beside it.
    const verdict::Judged judged = verdict::judge(analysis, overall);
    const bool contends = find_by(run.variants, &VariantRecord::name, variant.name)->contender;
    if (judged.is_harmful ||
        (contends && judged.verdict == Verdict::hold && analysis.verdict == Verdict::hold))
      set_verdict(variant, Judgement::hold, judged.reason, judged.is_harmful);
    if (analysis.verdict == Verdict::ship && variant.name == analysis.chosen) shipped = &variant;
  }
  if (shipped != nullptr) {
    set_verdict(*shipped, Judgement::ship, "", false);
    choose(*shipped);
    manifest_.contender.clear();
    return true;
  }
  if (analysis.verdict == Verdict::hold && hold_means_release)
    fall_back_to_release(analysis.reason);
  return fell_back_;
}

void Choice::save(const fs::path& from) const {
  if (!has_new_training_ && Json(manifest_) == Json(catalog_.manifest())) return;
  Manifest manifest = manifest_;
  if (manifest.project.empty()) manifest.project = project_.name;
  report::CommittedText committed(project_);
  manifest.held_because = committed.sentence(manifest.held_because);
  for (auto& [key, verdict] : manifest.verdicts)
    verdict.reason = committed.sentence(verdict.reason);
  store::ProfileStore(project_.profiles).save(manifest, from);
}

}  // namespace pgokit::choice
