#include "pipeline/benchmarking.hpp"

#include <fmt/core.h>

#include "config/matrix.hpp"
#include "pipeline/collecting.hpp"
#include "pipeline/explaining.hpp"
#include "pipeline/init_text.hpp"
#include "pipeline/recipes.hpp"
#include "pipeline/timing.hpp"
#include "store/run_database.hpp"
#include "train/identity.hpp"

namespace pgokit::pipeline {
namespace {

bool is_prebuilt(const Project& project, const std::string& name) {
  const auto* own = find_by(project.variants, &VariantSettings::name, name);
  return own != nullptr && !own->prebuilt.empty();
}

Findings unverified_outputs(const std::vector<Configuration>& configurations) {
  const auto has_no_check = [](const Configuration& each) {
    return each.harness != Harness::none && each.workload->check.empty();
  };
  if (std::ranges::none_of(configurations, has_no_check)) return {};
  return {{FindingCode::output_not_compared,
           "A benchmark harness prints timings, so its cases were checked only for errors and exit "
           "status."}};
}

// The chosen variant, after the simpler ones that show what each of its steps gives.
std::vector<std::string> steps_towards_choice(const Session& session) {
  std::vector<std::string> names = {pgo_variant};
  const auto manifest = session.profiles.find_manifest();
  if (!manifest) return names;
  const auto stored = manifest->variants.find(manifest->chosen);
  const Candidate chosen =
      stored == manifest->variants.end() ? Candidate() : stored->second.candidate;
  if (chosen.has_lto()) names.emplace_back("lto");
  if (chosen.has_lto() &&
      reshaping_steps(session.toolchain(), *built_in_candidate("pgo-lto")).empty())
    names.emplace_back("pgo-lto");
  names.push_back(manifest->chosen);
  return names;
}

// Builds the variants into the run, and gives their entrants.
std::vector<bench::Entrant> enter_variants(const Session& session, std::vector<Variant>& variants,
                                           Run& run) {
  const auto manifest = session.profiles.find_manifest();
  const auto names = variants_to_time(session, manifest.has_value());
  // A missing or unusable profile is reported before anything is built.
  auto orders = map_to_vector(
      names, [&](const std::string& name) { return BuildOrder{name, recipe_of(session, name)}; });
  const std::string chosen = manifest ? manifest->chosen : "";
  const auto is_a_rival = [&](const std::string& name) {
    return name != chosen && name != release_variant && built_in_candidate(name) != nullptr;
  };
  if (session.options.variants.empty()) {
    run.chosen = chosen;
  } else if (manifest && std::ranges::any_of(names, is_a_rival)) {
    run.findings.push_back(
        {FindingCode::stored_choice, "pgo-build and the CMake module build " + chosen +
                              ". To change that, run pgo-train --variants NAME."});
  }

  for (auto& [name, recipe] : orders) {
    recipe->is_only_timed = session.options.variants.empty() && chosen != release_variant &&
                       name != chosen && recipe->owner.empty() && !recipe->steps.empty();
  }
  const std::vector<BuildOutcome> outcomes = build_together(session, orders);

  std::vector<bench::Entrant> entrants;
  for (size_t index = 0; index < names.size(); ++index) {
    const std::string& name = names[index];
    const bool is_a_step = orders[index].recipe->is_only_timed;
    try {
      variants.push_back(outcomes[index].get());
    } catch (const Failure& error) {
      if (!is_a_step || name == pgo_variant) throw;
      run.findings.push_back({FindingCode::step_not_shown, name + " is left out, because it fails to build (" +
                                                    name_of(error.code()) + ")."});
      continue;
    }
    const Variant& variant = variants.back();
    VariantRecord& record = run.variants.emplace_back(variant.record);
    record.contender = !is_a_step && (name != instrumented_variant || names.size() == 2);
    entrants.push_back({variant.subject(), record.contender, is_a_step});
    if (!is_prebuilt(session.project, name)) run.compiler = session.compilers().id.text();
  }
  return entrants;
}

Findings untimed_cells(const Project& project) {
  Findings findings;
  for (const auto& workload : project.workloads) {
    if (!config::takes_part(*workload, Phase::eval) ||
        config::can_list_in_full(*workload, Phase::eval))
      continue;
    findings.push_back({FindingCode::pairwise_timing,
                        fmt::format("{} has {:.7g} cells, so only a set with every pair of values "
                                    "was timed. The others may differ.",
                                    workload->name, config::cell_count(*workload, Phase::eval))});
  }
  return findings;
}

Findings narrow_scope(const Session& session, const std::vector<Configuration>& timed) {
  Findings findings;
  if (std::ranges::all_of(
          timed, [](const Configuration& each) { return is_placeholder(*each.workload); })) {
    const auto& workload = timed.front().workload;
    findings.push_back(
        {FindingCode::placeholder_workload,
         "The workload " + workload->name + " only runs " + workload->command.back() +
             ", so these figures say nothing of real use. Give it real work in pgo.toml."});
  }
  if (!session.options.only.empty()) {
    findings.push_back(
        {FindingCode::partial_benchmark, "The verdict is of only the configurations that --only selects."});
  }
  return findings;
}

}  // namespace

std::vector<std::string> variants_to_time(const Session& session, bool has_profile) {
  const Project& project = session.project;
  std::vector<std::string> wanted = session.options.variants;
  if (wanted.empty()) {
    if (!project.build.system.empty()) {
      wanted = {release_variant};
      if (has_profile || project.variants.empty()) {
        wanted.emplace_back(instrumented_variant);
        append(wanted, steps_towards_choice(session));
      }
    }
    append(wanted, map_to_vector(project.variants, &VariantSettings::name));
  }
  const bool all_prebuilt = wanted.size() > 1 && std::ranges::all_of(wanted, [&](const auto& name) {
                              return is_prebuilt(project, name);
                            });
  std::vector<std::string> names;
  if (!all_prebuilt) names = {release_variant};
  for (const std::string& name : wanted) {
    if (!has(names, name)) names.push_back(name);
  }
  return names;
}

void time_variants(const Session& session, const Options& options, Run& run, EarlyRelease* early) {
  require_workloads(session, Phase::eval);
  std::vector<Variant> variants;
  std::vector<bench::Entrant> entrants = enter_variants(session, variants, run);
  if (early != nullptr) early->finish();
  const auto configurations = configurations_for(session, Phase::eval, variants.front());
  record_build_facts(session, variants, run);
  append(run.findings, build_findings(session, variants));
  append(run.findings, unverified_outputs(configurations));
  append(run.findings, untimed_cells(session.project));

  time_contests(session.project, options, entrants, all_against_all(configurations, entrants),
                session.progress, run);

  const bool uses_profile = std::ranges::any_of(
      run.variants, [](const auto& each) { return each.freshness.has_value(); });
  const Manifest manifest = uses_profile ? session.profiles.load() : Manifest();
  run.profile = manifest.profile.file;
  run.trained_configurations = manifest.configurations.size();
  std::vector<std::optional<Coverage>> coverage(configurations.size());
  const Variant* instrumented =
      find_by(variants, [](const Variant& each) { return each.record.name; }, instrumented_variant);
  if (uses_profile && instrumented != nullptr)
    coverage = measure_coverage(session, *instrumented, configurations);
  train::TrainedWork trained(session.project, manifest.configurations);
  for (size_t index = 0; index < configurations.size(); ++index) {
    run.measurements[index].held_out = trained.is_held_out(configurations[index]);
    run.measurements[index].coverage = coverage[index];
  }
  append(run.findings, narrow_scope(session, configurations));
}

bool searches(const Session& session) {
  return session.options.variants.empty() && session.project.search.enabled &&
         !session.project.build.system.empty() &&
         !std::ranges::all_of(session.project.workloads,
                              [](const auto& each) { return is_placeholder(*each); });
}

void save_run(const Session& session, Run& run) {
  run.time_spent = session.progress.totals();
  store::save_run(session.workspace.database(), run);
}

Run benchmark(const Session& session) {
  Run run = begin_run(session.project, session.options, RunKind::project);
  time_variants(session, session.options, run);
  save_run(session, run);
  return run;
}

}  // namespace pgokit::pipeline
