#include "commands/run.hpp"

#include "commands/bench.hpp"
#include "commands/train.hpp"
#include "engine/configurations.hpp"
#include "init/config_text.hpp"
#include "recipe/names.hpp"
#include "search/engine_evaluator.hpp"

namespace pgokit::commands {
namespace {

bool needs_training(const Project& project, const choice::Catalog& catalog,
                    const Options& options) {
  if (options.variants.empty()) return !project.build.system.empty();
  return std::ranges::any_of(options.variants, [&](const std::string& name) {
    const OwnVariant* own = find_by(project.variants, &OwnVariant::name, name);
    return own == nullptr ? catalog.untrained(name).recipe.needs_training() : own->optimize;
  });
}

class Loop {
 public:
  Loop(engine::Engine& engine, const choice::Catalog& catalog, const Options& options,
       Judging& judging)
      : engine_(engine),
        project_(engine.project()),
        catalog_(catalog),
        options_(options),
        judging_(judging) {}

  void run() {
    const bool with_search = searches(project_, options_);
    engine::EarlyRelease early(engine_.context, engine_.builds);
    engine_.profiles.plain();
    if (with_search || std::ranges::any_of(project_.variants, &OwnVariant::optimize))
      early.finish();

    ComparisonRequest request{.trained = [&](const std::string& name) { return trained(name); },
                              .training = [&] { return training_record(); },
                              .budget = project_.bench.budget,
                              .early_release = &early};
    // The races and the final comparison each get half of the measuring time.
    if (with_search && request.budget) *request.budget /= 2;
    request.lineup = with_search ? search(request.budget) : lineup_without_search();
    const std::vector<Variant> compared = compare(engine_, request, judging_.run, judging_.faults);
    store(compared, with_search);
  }

 private:
  Lineup search(std::optional<Seconds> measuring) {
    search::SearchResult found = search::search_with(engine_, measuring, judging_.faults);
    judging_.run.attempts = std::move(found.races);
    judging_.run.findings = std::move(found.findings);
    std::string name = name_of(found.best);
    if (find_by(project_.variants, &OwnVariant::name, name) != nullptr) name += "+found";
    subjects_ = {{name, found.best}};
    Lineup lineup = lineup_around(subjects_, project_, engine_.toolchains, true);
    if (!found.beats_release) lineup.subject = release_variant;
    return lineup;
  }

  Lineup lineup_without_search() {
    subjects_ = usual_subjects(catalog_, true);
    if (options_.variants.empty())
      return lineup_around(subjects_, project_, engine_.toolchains, true);
    if (const auto named = only_one_named(catalog_, options_.variants); named && !catalog_.chosen())
      subjects_ = {*named};
    return lineup_of(options_.variants, project_);
  }

  Recipe model() const { return model_for(subjects_.front()); }

  Variant trained(const std::string& name) {
    if (name == instrumented_variant)
      return {name, {.instrument = engine_.profiles.plain().counting}};
    const OwnVariant* own = find_by(project_.variants, &OwnVariant::name, name);
    const Variant* subject = find_by(subjects_, &Variant::name, name);
    return engine_.profiles.train(own != nullptr && own->optimize
                                      ? catalog_.optimised_like(*own, model())
                                  : subject != nullptr ? *subject
                                                       : catalog_.untrained(name));
  }

  TrainingRecord training_record() {
    return {trained(pgo_variant).recipe.trained.profile, engine_.profiles.contributions(model())};
  }

  // The chosen variant with the profiles that it shipped with, if they can still be used.
  std::optional<Variant> as_it_shipped(const Variant& chosen) const {
    try {
      Variant stored = catalog_.stored(chosen.name);
      const bool is_usable =
          !stored.recipe.uses_profile() ||
          stored.recipe.trained.protect_untrained == project_.train.protect_untrained;
      if (is_usable && judging_.choice.is_measured(stored.recipe)) return stored;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): then it takes the new ones
    }
    return std::nullopt;
  }

  // Where the verdict has no say, what was chosen stays so.
  std::optional<Variant> keep_choice() {
    const auto chosen = catalog_.chosen();
    if (!chosen) {
      judging_.choice.choose_default(trained(pgo_variant));
      return trained(pgo_variant);
    }
    const auto shipped = as_it_shipped(*chosen);
    Variant kept = shipped ? *shipped : engine_.profiles.train(*chosen);
    judging_.choice.choose(kept);
    return kept;
  }

  void store(const std::vector<Variant>& compared, bool with_search) {
    choice::Choice& choice = judging_.choice;
    if (const auto loss = loss_by_narrowing(engine_, catalog_.manifest())) {
      judging_.run.scope = std::max(judging_.run.scope, Scope::partial);
      judging_.run.findings.push_back(
          {FindingCode::partial_training, "The profile was not stored: " + *loss + "."});
      decide(judging_, compared, false);
      return;
    }
    append(judging_.run.findings,
           store_training(engine_, choice, model(),
                          others_to_train(project_, catalog_, options_.variants, model())));
    for (const Variant& variant : compared) {
      if (!variant.recipe.is_only_timed) choice.store(variant);
    }
    Decision decision = decide(judging_, compared, with_search || !catalog_.chosen());
    const auto kept = decision.settles_choice ? std::nullopt : keep_choice();
    if (!decision.contender) return;
    // The two would be built in one place if they differed in no more than BOLT's profile.
    Variant& contender = *decision.contender;
    if (kept && kept->recipe.untrained().digest() == contender.recipe.untrained().digest() &&
        kept->recipe.trained.profile.filename() == contender.recipe.trained.profile.filename())
      return;
    if (contender.name == choice.manifest().chosen) contender.name += choice::retrained_suffix;
    choice.set_contender(contender);
  }

  engine::Engine& engine_;
  const Project& project_;
  const choice::Catalog& catalog_;
  const Options& options_;
  Judging& judging_;
  std::vector<Variant> subjects_;
};

}  // namespace

bool searches(const Project& project, const Options& options) {
  return options.variants.empty() && project.search.enabled && !project.build.system.empty() &&
         !std::ranges::all_of(project.workloads,
                              [](const auto& each) { return init::is_placeholder(*each); });
}

GatedRun run(const Options& options, Progress& progress) {
  engine::Engine engine(load_project(options), options.engine, progress);
  const choice::Catalog catalog(engine.project(), engine.toolchains);
  if (!needs_training(engine.project(), catalog, options))
    return bench_project(engine, catalog, options);
  return judge(engine, catalog, options, [&](Judging& judging) {
    engine::require_workloads(engine.project(), Phase::train);
    Loop(engine, catalog, options, judging).run();
  });
}

}  // namespace pgokit::commands
