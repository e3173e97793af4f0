#include "commands/judging.hpp"

#include "choice/gate.hpp"
#include "commands/new_run.hpp"
#include "engine/configurations.hpp"
#include "process/interrupt.hpp"
#include "recipe/names.hpp"
#include "store/profile_store.hpp"
#include "store/run_database.hpp"

namespace pgokit::commands {
namespace {

using verdict::Verdict;

// Runs the chosen variant briefly, unless it is among the faults already.
void check_chosen(engine::Engine& engine, const choice::Catalog& catalog,
                  std::vector<engine::Fault>& faults) {
  const auto chosen = catalog.chosen();
  const auto is_chosen = [&](const engine::Fault& each) {
    return chosen && each.variant.recipe.untrained() == chosen->recipe;
  };
  if (!chosen || !chosen->recipe.has_steps() || std::ranges::any_of(faults, is_chosen)) return;
  std::vector<engine::Build> builds;
  try {
    for (const std::string& name : {std::string(release_variant), chosen->name})
      builds.push_back(engine.builds.build(catalog.stored(name)));
    engine.times.stage(Stage::checking, "the output of " + chosen->name + ", the chosen variant");
    bench::Schedule briefly = engine::schedule_of(engine.context);
    briefly.budget = Seconds(1e-3);
    engine.measurer.measure(
        builds, engine::select(engine.context, Phase::eval, builds.front()).configurations,
        briefly);
  } catch (const runner::SubjectFailure& failure) {
    if (const auto fault = engine::fault_among(builds, failure)) faults.push_back(*fault);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): then pgo-build cannot make it either
  }
}

void store_faults(engine::Engine& engine, const choice::Catalog& catalog,
                  const std::vector<engine::Fault>& faults) {
  choice::Choice choice(engine.project(), engine.toolchains, catalog);
  for (const engine::Fault& fault : faults) choice.record(fault);
  choice.save({});
  if (choice.fell_back()) engine.times.note("pgo-build and the CMake module now build release.");
}

// Today's workloads may leave out those that the best variant failed on.
void narrow_scope_to_keep_a_hold(Judging& judging, const std::vector<Variant>& compared) {
  if (judging.run.scope != Scope::whole) return;
  const Variant* best = find_by(compared, &Variant::name, verdict::analyse(judging.run).best);
  const auto why = best == nullptr ? std::nullopt : judging.choice.why_too_narrow_for(best->recipe);
  if (!why) return;
  judging.run.scope = Scope::partial;
  judging.run.findings.push_back({FindingCode::partial_benchmark, best->name + " " + *why + "."});
}

}  // namespace

Decision decide(Judging& judging, const std::vector<Variant>& compared, bool hold_means_release) {
  auto& [run, faults, choice] = judging;
  narrow_scope_to_keep_a_hold(judging, compared);
  for (const engine::Fault& fault : faults) choice.record(fault);
  const verdict::Analysis analysis = verdict::analyse(run);
  Decision decision{analysis.verdict, choice.record(analysis, compared, hold_means_release)};
  const Variant* best = find_by(compared, &Variant::name, analysis.best);
  if (analysis.verdict == Verdict::inconclusive && run.scope != Scope::placeholder &&
      best != nullptr && best->recipe.has_steps() && !best->is_own)
    decision.contender = *best;

  const std::string& chosen = choice.manifest().chosen;
  if (choice.fell_back() && best != nullptr && analysis.chosen != release_variant) {
    const bool may_be_named = analysis.verdict == Verdict::hold && !best->is_own;
    run.findings.push_back(
        {FindingCode::winner_not_kept,
         "pgo-build and the CMake module build release." +
             (may_be_named ? " To ship " + best->name + " all the same, run: " +
                                 shell_line({"pgo-train", "--variants", best->name})
                           : "")});
  } else if (!chosen.empty() && chosen != analysis.chosen) {
    run.findings.push_back(
        {FindingCode::stored_choice, "pgo-build and the CMake module still build " + chosen + "."});
  }
  return decision;
}

GatedRun judge(engine::Engine& engine, const choice::Catalog& catalog, const Options& options,
               const std::function<void(Judging&)>& work) {
  const Project& project = engine.project();
  engine::require_workloads(project, Phase::eval);
  if (!project.build.system.empty()) store::ProfileStore(project.profiles).require_writable();
  Judging judging{
      new_run(project, options, RunKind::project), {}, {project, engine.toolchains, catalog}};
  try {
    try {
      work(judging);
    } catch (const runner::SubjectFailure&) {
      // What broke one optimised build has often broken the chosen one, which may not have run.
      if (std::ranges::any_of(judging.faults, [](const engine::Fault& each) {
            return each.variant.recipe.has_steps();
          }))
        check_chosen(engine, catalog, judging.faults);
      throw;
    }
    process::throw_if_interrupted();
  } catch (const Failure&) {
    // An edit can look like a variant's fault, which must not be held against it.
    engine.builds.require_unchanged();
    store_faults(engine, catalog, judging.faults);
    throw;
  } catch (...) {
    store_faults(engine, catalog, judging.faults);
    throw;
  }

  engine.builds.require_unchanged();

  // The choice goes first: a run is of no use without it, and passes no gate.
  Run& run = judging.run;
  run.state = choice::state_of(project, engine.toolchains);
  judging.choice.save(engine.context.workspace.new_profiles());
  run.time_spent = engine.times.totals();
  store::save_run(engine.context.workspace.database(), run);
  if (!options.gate) return {std::move(run)};
  return pass_gate(std::move(run), [&](const Run& stored, const std::string& variant) {
    return choice::why_gate_is_shut(stored, variant, stored.state, project, engine.toolchains);
  });
}

void withdraw_choice_if_broken(engine::Engine& engine) {
  const choice::Catalog catalog(engine.project(), engine.toolchains);
  std::vector<engine::Fault> faults;
  check_chosen(engine, catalog, faults);
  store_faults(engine, catalog, faults);
}

}  // namespace pgokit::commands
