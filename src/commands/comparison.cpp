#include "commands/comparison.hpp"

#include <fmt/format.h>

#include "config/matrix.hpp"
#include "engine/build_facts.hpp"
#include "engine/configurations.hpp"
#include "engine/verification.hpp"
#include "init/config_text.hpp"
#include "recipe/names.hpp"
#include "train/identity.hpp"

namespace pgokit::commands {
namespace {

using engine::Build;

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

void set_scope(const engine::Selected& timed, Run& run) {
  if (timed.is_partial) {
    run.scope = Scope::partial;
    run.findings.push_back({FindingCode::partial_benchmark,
                            "The verdict is of only the configurations that --only selects."});
  }
  if (std::ranges::all_of(timed.configurations, [](const Configuration& each) {
        return init::is_placeholder(*each.workload);
      })) {
    const auto& workload = timed.configurations.front().workload;
    run.scope = Scope::placeholder;
    run.findings.push_back(
        {FindingCode::placeholder_workload,
         "The workload " + workload->name + " only runs " + workload->command.back() +
             ", so these figures say nothing of real use. Give it real work in pgo.toml."});
  }
}

class Comparer {
 public:
  Comparer(engine::Engine& engine, const ComparisonRequest& request, Run& run,
           std::vector<engine::Fault>& faults)
      : engine_(engine), request_(request), run_(run), faults_(faults) {}

  std::vector<Variant> compare() {
    build();
    if (request_.early_release != nullptr) request_.early_release->finish();
    const engine::Selected timed = engine::select(engine_.context, Phase::eval, builds_.front());
    run_.chosen = request_.lineup.subject;
    append(run_.findings, untimed_cells(engine_.project()));
    while (!time(timed.configurations)) {
    }
    describe_builds();
    describe_training(timed.configurations);
    set_scope(timed, run_);
    return map_to_vector(builds_, [](const Build& each) {
      return Variant{each.record.name, each.recipe, each.record.is_own};
    });
  }

 private:
  Role role_of(const std::string& name) const {
    return find_by(request_.lineup.entries, &Entry::name, name)->role;
  }

  // Must be called while the failure is being handled.
  void leave_out(const std::string& name, const Failure& failure) {
    if (role_of(name) != Role::step || runner::is_of_the_machine(failure)) throw;
    run_.findings.push_back(
        {FindingCode::step_not_shown,
         "Left out: " + engine::log_dropped(name, failure, engine_.context) + "."});
  }

  void build() {
    // A missing or unusable profile is reported before anything is built.
    std::vector<Variant> variants;
    for (const auto& [name, role] : request_.lineup.entries) {
      const auto is_its_fault = [&wanted = name](const engine::Fault& fault) {
        return fault.variant.name == wanted;
      };
      if (role != Role::contender && std::ranges::any_of(faults_, is_its_fault)) continue;
      Variant& variant = variants.emplace_back(request_.trained(name));
      if (role == Role::step) variant.recipe = variant.recipe.only_timed();
    }
    const std::vector<engine::BuildOutcome> outcomes = engine_.builds.build_all(variants);
    // A contender's failure explains those of the others.
    for (size_t index = 0; index < variants.size(); ++index) {
      if (role_of(variants[index].name) == Role::contender) outcomes[index].get();
    }
    for (size_t index = 0; index < variants.size(); ++index) {
      try {
        builds_.push_back(outcomes[index].get());
        builds_.back().record.contender = role_of(variants[index].name) == Role::contender;
      } catch (const Failure& failure) {
        leave_out(variants[index].name, failure);
      }
    }
  }

  // False if a build failed and was left out, so that the rest must be timed again.
  bool time(const std::vector<Configuration>& configurations) {
    auto entrants = map_to_vector(builds_, [&](const Build& build) {
      return bench::Entrant{build.subject(), build.record.contender,
                            role_of(build.record.name) == Role::step};
    });
    bench::Schedule schedule = engine::schedule_of(engine_.context);
    schedule.budget = request_.budget;
    schedule.rules.looks_for_rare_runs = true;
    try {
      engine_.measurer.measure_into(run_, entrants,
                                    engine::all_against_all(configurations, entrants), schedule);
      return true;
    } catch (const runner::SubjectFailure& failure) {
      const auto fault = engine::fault_among(builds_, failure);
      if (!fault || failure.subject == builds_.front().record.name) throw;
      faults_.push_back(*fault);
      leave_out(failure.subject, failure);
      std::erase_if(builds_,
                    [&](const Build& each) { return each.record.name == failure.subject; });
      return false;
    }
  }

  void describe_builds() {
    for (Build& build : builds_) build.record.binaries = build.digest_of_binaries();
    run_.variants = engine::records_with_facts(builds_, engine_.context, engine_.toolchains);
    append(run_.findings, engine::findings_of(builds_, engine_.toolchains));
    if (std::ranges::any_of(builds_,
                            [](const Build& each) { return each.recipe.prebuilt.empty(); }))
      run_.compiler = engine_.toolchains.compilers().id.text();
    const BuildFacts& baseline = run_.variants.front().facts;
    if (baseline.is_prebuilt || baseline.compiler == run_.compiler) return;
    if (std::ranges::none_of(builds_, [](const Build& each) { return each.recipe.has_steps(); })) {
      run_.compiler = baseline.compiler;
      return;
    }
    run_.findings.push_back(
        {FindingCode::other_compiler,
         fmt::format(
             "release is built with the project's own compiler, {}. pgo optimised with {}, so the "
             "difference is partly the compiler's. To keep to one, set cc in [build].",
             baseline.compiler, run_.compiler)});
  }

  void describe_training(const std::vector<Configuration>& configurations) {
    const bool uses_profile =
        std::ranges::any_of(builds_, [](const Build& each) { return each.recipe.uses_profile(); });
    const TrainingRecord training = uses_profile ? request_.training() : TrainingRecord();
    run_.profile = training.plain_profile.filename();
    run_.trained_configurations = training.contributions.size();

    std::vector<std::optional<Coverage>> coverage(configurations.size());
    const Build* instrumented =
        find_by(builds_, [](const Build& each) { return each.record.name; }, instrumented_variant);
    try {
      if (uses_profile && instrumented != nullptr)
        coverage =
            engine_.collector.coverage(*instrumented, training.plain_profile, configurations);
    } catch (const Failure& failure) {
      // The samples are whole without it.
      if (runner::is_of_the_machine(failure)) throw;
      run_.findings.push_back(
          {FindingCode::step_not_shown,
           "Left out: " + engine::log_dropped("coverage", failure, engine_.context) + "."});
    }
    train::TrainedWork trained(engine_.project(), training.contributions);
    for (size_t index = 0; index < configurations.size(); ++index) {
      run_.measurements[index].held_out = trained.is_held_out(configurations[index]);
      run_.measurements[index].coverage = coverage[index];
    }
  }

  engine::Engine& engine_;
  const ComparisonRequest& request_;
  Run& run_;
  std::vector<engine::Fault>& faults_;
  std::vector<Build> builds_;
};

}  // namespace

std::vector<Variant> compare(engine::Engine& engine, const ComparisonRequest& request, Run& run,
                             std::vector<engine::Fault>& faults) {
  return Comparer(engine, request, run, faults).compare();
}

}  // namespace pgokit::commands
