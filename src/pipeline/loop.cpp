#include "pipeline/loop.hpp"

#include "pipeline/benchmarking.hpp"
#include "pipeline/recipes.hpp"
#include "pipeline/searching.hpp"
#include "pipeline/timing.hpp"
#include "pipeline/training.hpp"
#include "verdict/analysis.hpp"

namespace pgokit::pipeline {
namespace {

// The chosen variant's profiles stay, for a user who wants it all the same.
void choose_release(const Session& session, const std::string& reason) {
  Manifest manifest = session.profiles.load();
  manifest.chosen = release_variant;
  manifest.flags = {};
  manifest.held_because = reason;
  session.profiles.update(manifest);
}

bool does_harm(const verdict::Analysis& analysis) {
  const auto is_loss = [&](const auto& each) {
    return each.variant == analysis.chosen && each.outcome == stats::Outcome::slower;
  };
  const auto& chosen = *find_by(analysis.run->variants, &VariantRecord::name, analysis.chosen);
  return !analysis.further_needs_of(chosen).empty() ||
         std::ranges::any_of(analysis.overall, is_loss) ||
         std::ranges::any_of(analysis.configurations,
                             [&](const verdict::ConfigurationResult& each) {
                               return std::ranges::any_of(each.comparisons, is_loss);
                             });
}

bool needs_training(const Session& session) {
  if (session.options.variants.empty()) return !session.project.build.system.empty();
  return std::ranges::any_of(session.options.variants, [&](const std::string& name) {
    const auto* own = find_by(session.project.variants, &VariantSettings::name, name);
    if (own != nullptr) return own->optimize;
    return candidate_of(session, name).value_or(Candidate()).has(step::profile);
  });
}

// The winner is stored so that the benchmark times just what pgo-build makes. It stays only if
// that benchmark ends, and so shows that its output is right.
void search_and_confirm(const Session& session, Forge& forge, Run& run) {
  // The races and the final benchmark each get half of the measuring time.
  Options options = session.options;
  options.budget = schedule_of(session.project, options).budget;
  if (options.budget) *options.budget /= 2;
  search::SearchResult found = search_variants(session, forge, options.budget);
  run.attempts = std::move(found.attempts);
  run.findings = std::move(found.findings);

  const auto earlier = session.profiles.find_manifest();
  const fs::path backup = forge.folder() / "earlier";
  if (earlier) store::ProfileStore(backup).save(*earlier, session.project.profiles);
  append(run.findings, store_profiles(session, forge, found.winner).findings);
  try {
    time_variants(session, options, run);
  } catch (...) {
    if (earlier) {
      session.profiles.save(*earlier, backup);
    } else {
      choose_release(session, "");
    }
    throw;
  }
}

// What the user named stays chosen. What the search picked does so only if it harms nobody.
void record_verdict(const Session& session, Run& run) {
  const verdict::Analysis analysis = verdict::analyse(run);
  Manifest manifest = session.profiles.load();
  if (analysis.chosen != manifest.chosen) return;
  if (searches(session) && does_harm(analysis)) {
    choose_release(session, analysis.reason);
    run.findings.push_back(
        {FindingCode::winner_not_kept,
         "pgo-build and the CMake module build release. To ship " + analysis.chosen +
             " all the same, run: " + shell_line({"pgo-train", "--variants", analysis.chosen})});
    return;
  }
  const bool is_held =
      analysis.verdict == verdict::Verdict::hold && manifest.chosen != release_variant;
  manifest.held_because = is_held ? analysis.reason : "";
  session.profiles.update(manifest);
}

}  // namespace

Run run_loop(const Session& session) {
  require_workloads(session, Phase::eval);
  Run run = begin_run(session.project, session.options, RunKind::project);
  if (!needs_training(session)) return benchmark(session);
  require_workloads(session, Phase::train);
  const Candidate standing = standing_choice(session, false);
  EarlyRelease early(session);
  Forge forge(session);
  if (searches(session) ||
      std::ranges::any_of(session.project.variants, &VariantSettings::optimize))
    early.finish();
  if (searches(session)) {
    search_and_confirm(session, forge, run);
  } else {
    run.findings = store_profiles(session, forge, standing).findings;
    time_variants(session, session.options, run, &early);
  }
  try {
    record_verdict(session, run);
  } catch (...) {
    save_run(session, run);
    throw;
  }
  save_run(session, run);
  return run;
}

}  // namespace pgokit::pipeline
