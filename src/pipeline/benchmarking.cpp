#include "pipeline/benchmarking.hpp"

#include "pipeline/timing.hpp"
#include "pipeline/training.hpp"
#include "store/run_database.hpp"
#include "support/collections.hpp"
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
  return {{"output-not-compared",
           "A benchmark harness prints timings, so its cases were checked only for errors and exit "
           "status."}};
}

}  // namespace

std::vector<std::string> variants_to_time(const Session& session, bool has_profile) {
  const Project& project = session.project;
  std::vector<std::string> wanted = session.options.variants;
  if (wanted.empty()) {
    if (!project.build.system.empty()) {
      wanted = {release_variant};
      if (has_profile || project.variants.empty())
        append(wanted, {instrumented_variant, pgo_variant});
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

Run benchmark(const Session& session, const Findings& earlier_findings) {
  const Project& project = session.project;
  require_workloads(session, Phase::eval);
  const auto names = variants_to_time(session, session.profiles.find_manifest().has_value());
  // A missing or unusable profile is reported before anything is built.
  for (const std::string& name : names) recipe_of(session, name);

  Run run = begin_run(project, session.options, RunKind::project);
  const auto variants =
      map_to_vector(names, [&](const auto& name) { return build_variant(session, name); });
  std::vector<bench::Entrant> entrants;
  const Variant* instrumented = nullptr;
  for (const Variant& variant : variants) {
    VariantRecord& record = run.variants.emplace_back(variant.record);
    if (record.name == instrumented_variant) instrumented = &variant;
    record.contender = record.name != instrumented_variant || variants.size() == 2;
    entrants.push_back({variant.subject(), record.contender});
    if (!is_prebuilt(project, record.name)) run.compiler = session.compilers().id.text();
  }
  const auto configurations = configurations_for(session, Phase::eval, variants.front());
  run.findings = earlier_findings;
  append(run.findings, freshness_findings(run.variants));
  append(run.findings, unverified_outputs(configurations));

  time_contests(project, session.options, entrants, all_against_all(configurations, entrants),
                session.progress, run);

  const bool uses_profile = std::ranges::any_of(
      run.variants, [](const auto& each) { return each.freshness.has_value(); });
  const Manifest manifest = uses_profile ? session.profiles.load() : Manifest();
  run.chosen = manifest.chosen;
  run.profile = manifest.profile.file;
  run.trained_configurations = manifest.configurations.size();
  train::TrainedWork trained(project, manifest.configurations);
  std::vector<std::optional<Coverage>> coverage(configurations.size());
  if (uses_profile && instrumented != nullptr)
    coverage = measure_coverage(session, *instrumented, configurations);
  for (size_t index = 0; index < configurations.size(); ++index) {
    run.measurements[index].held_out = trained.is_held_out(configurations[index]);
    run.measurements[index].coverage = coverage[index];
  }
  store::save_run(session.workspace.database(), run);
  return run;
}

Run run_loop(const Session& session) {
  require_workloads(session, Phase::eval);
  Findings findings;
  if (has(variants_to_time(session, true), pgo_variant)) findings = train(session).findings;
  // Advice on how to train is no part of the evidence.
  std::erase_if(findings,
                [](const Finding& finding) { return finding.code == "smaller-training-set"; });
  return benchmark(session, findings);
}

}  // namespace pgokit::pipeline
