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

// What broke one optimised build has often broken the chosen one too, which may not have been run.
void check_chosen(engine::Engine& engine, const choice::Catalog& catalog,
                  std::vector<engine::Fault>& faults) {
  const auto chosen = catalog.chosen();
  const auto is_optimised = [](const engine::Fault& each) {
    return each.variant.recipe.has_steps();
  };
  const auto is_chosen = [&](const engine::Fault& each) {
    return chosen && each.variant.recipe.untrained() == chosen->recipe;
  };
  if (!chosen || !chosen->recipe.has_steps() || std::ranges::none_of(faults, is_optimised) ||
      std::ranges::any_of(faults, is_chosen))
    return;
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

// Another file's workloads may leave out those that a variant failed on.
void keep_holds_of_other_files(Judging& judging, const std::vector<Variant>& compared) {
  for (const Variant& variant : compared) {
    const auto file = judging.choice.other_file_that_holds(variant.recipe);
    if (!file || judging.run.scope != Scope::whole ||
        !find_by(judging.run.variants, &VariantRecord::name, variant.name)->contender)
      continue;
    judging.run.scope = Scope::partial;
    judging.run.findings.push_back(
        {FindingCode::partial_benchmark,
         variant.name + " is held on the workloads of " + *file + ", so only those can clear it."});
  }
}

GatedRun gated(
    Run run,
    const std::function<std::optional<std::string>(const Run&, const std::string&)>& why_shut) {
  const verdict::Analysis analysis = verdict::analyse(run);
  if (analysis.verdict != Verdict::ship) return {std::move(run)};
  const auto reason = why_shut(run, analysis.chosen);
  if (reason) {
    run.findings.push_back(
        {FindingCode::gate_shut, "This run does not pass the gate, because " + *reason + "."});
  }
  return {std::move(run), !reason};
}

}  // namespace

Decision decide(Judging& judging, const std::vector<Variant>& compared, bool hold_means_release) {
  auto& [run, faults, choice] = judging;
  keep_holds_of_other_files(judging, compared);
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
  return gated(std::move(run), [&](const Run& stored, const std::string& variant) {
    return choice::why_gate_is_shut(stored, variant, stored.state, project, engine.toolchains);
  });
}

GatedRun recall(const Options& options, std::optional<int64_t> id) {
  const fs::path database = store::Workspace(options.root()).database();
  Run run = store::load_run(database, id);
  if (!id && store::has_unfinished_comparison(database, run.id)) {
    run.findings.push_back({FindingCode::superseded,
                            "A later comparison failed, was stopped or is still under way, so "
                            "this verdict may no longer hold."});
  }
  if (!options.gate || run.kind == RunKind::crossval) return {std::move(run)};
  return gated(std::move(run),
               [&](const Run& stored, const std::string& variant) -> std::optional<std::string> {
                 if (stored.kind != RunKind::project && !fs::exists(options.config))
                   return std::nullopt;
                 const Project project = load_project(options);
                 const engine::Toolchains toolchains(project);
                 const std::string state = choice::state_of(project, toolchains);
                 if (state.empty()) return "the source or the compiler cannot be read";
                 return choice::why_gate_is_shut(stored, variant, state, project, toolchains);
               });
}

}  // namespace pgokit::commands
