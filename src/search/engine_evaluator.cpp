#include "search/engine_evaluator.hpp"

#include <fmt/format.h>

#include <random>

#include "builder/finishing.hpp"
#include "config/matrix.hpp"
#include "engine/configurations.hpp"
#include "recipe/names.hpp"
#include "report/committed_text.hpp"
#include "support/text.hpp"
#include "toolchain/bolt.hpp"
#include "verdict/costs.hpp"

namespace pgokit::search {
namespace {

using engine::Build;

constexpr size_t configurations_in_a_sample = 10;
constexpr double usual_races = 6;
// BOLT pays where the code outgrows the processor's caches.
constexpr int64_t smallest_program_for_bolt = 8 << 20;

// The steps that the project can use without a change to what it ships.
Space space_of(engine::Engine& engine, const Build& release) {
  const toolchain::Toolchain& toolchain = engine.toolchains.of();
  const bool may_use_lto =
      toolchain.has_fat_lto() || builder::static_libraries(release.folder).empty();
  Space space{.thin_lto = may_use_lto,
              .full_lto = may_use_lto && toolchain.has_full_lto(),
              .summed_profile = engine.project().train.normalize &&
                                engine.profiles.plain().training.profiles.size() > 1,
              .second_round = toolchain.has_second_round(),
              .bolt = release.record.bytes >= smallest_program_for_bolt && toolchain::find_bolt(),
              .tunings = toolchain.tunings()};
  // Another level in place of -Ofast, -Os or -O0 would undo a choice that the project made.
  const bool is_at_o2 = release.levels.contains("2") &&
                        std::ranges::all_of(release.levels, [](const std::string& level) {
                          return level == "2" || level == "3";
                        });
  for (const toolchain::Tuning& tuning : toolchain::all_tunings()) {
    if (tuning.sets_level && !is_at_o2) std::erase(space.tunings, tuning.name);
  }
  return space;
}

class EngineEvaluator final : public Evaluator {
 public:
  EngineEvaluator(engine::Engine& engine, const Build& release, std::optional<Seconds> measuring,
                  std::vector<engine::Fault>& faults)
      : engine_(engine),
        context_(engine.context),
        faults_(faults),
        budget_(engine.project().search.budget.value_or(
            std::max(Seconds(200), 20 * release.record.build_time / context_.options.jobs))),
        race_budget_(std::min(budget_ / 12, measuring.value_or(budget_) / usual_races)) {
    names_[Recipe().digest()] = release_variant;
    builds_[Recipe().digest()] = release;
    binaries_.insert(release.digest_of_binaries());
    choose_configurations(release);
    context_.progress.note(fmt::format(
        "Searching for the fastest recipe, with a budget of {:.0f} s", budget_.count()));
    clock_ = Stopwatch();
  }

  std::vector<Recipe> build(const std::vector<Recipe>& candidates) override {
    std::vector<Variant> variants;
    for (const Recipe& candidate : candidates) {
      if (names_.contains(candidate.digest())) continue;
      const Variant variant{give_name(candidate), candidate.only_timed()};
      unless_it_fails(variant, [&] { variants.push_back(engine_.profiles.train(variant)); });
    }
    const std::vector<engine::BuildOutcome> outcomes = engine_.builds.build_all(variants);
    for (size_t index = 0; index < variants.size(); ++index) {
      const Variant& variant = variants[index];
      unless_it_fails(variant, [&] {
        const Build& build = outcomes[index].get();
        const auto excess =
            verdict::excess_of_size(limits(), builds_.at(Recipe().digest()).record, build.record);
        if (excess) {
          drop_for_cost(variant.name, variant.recipe, *excess);
          return;
        }
        // The plain profile always races, to show when it changes nothing.
        if (binaries_.insert(build.digest_of_binaries()).second || variant.name == pgo_variant)
          builds_[variant.recipe.untrained().digest()] = build;
      });
    }
    return still_running(candidates);
  }

  Race race(const std::vector<Recipe>& candidates, const Course& course) override {
    for (Race race{candidates};; race.field = still_running(race.field)) {
      if (race.field.size() < 2 || race.field.front() != candidates.front()) return race;
      const auto builds =
          map_to_vector(race.field, [&](const Recipe& each) { return builds_.at(each.digest()); });
      try {
        auto measurements = time(builds, configurations_of(course));
        if (!drop_the_greedy(race.field, measurements))
          return {race.field, std::move(measurements)};
      } catch (const runner::SubjectFailure& failure) {
        const auto fault = engine::fault_among(builds, failure);
        if (!fault || fault->variant.name == release_variant) throw;
        faults_.push_back(*fault);
        drop(fault->variant, failure);
      }
    }
  }

  double spent() const override { return clock_.elapsed() / budget_; }

  std::string stored_name(const std::string& configuration) override {
    return report::CommittedText(context_.project).configuration(configuration);
  }

  void finish(SearchResult& result) const {
    for (const auto& [digest, name] : names_) {
      if (digest != result.best.digest() && built_in_variant(name) == nullptr)
        engine_.builds.discard(name);
    }
    if (failure_of_pgo_ && !result.beats_release) std::rethrow_exception(failure_of_pgo_);
    if (!too_costly_.empty()) {
      result.findings.push_back(
          {FindingCode::candidate_too_costly,
           "The search dropped what would be held. Beside release, " + some_of(too_costly_) + "."});
      // The verdict needs a build to be about.
      if (result.best == Recipe()) result.best = Recipe().with_profile();
    }
    if (!dropped_.empty()) {
      result.findings.push_back({FindingCode::candidate_failed,
                                 "The search dropped " + some_of(dropped_) +
                                     ". Their whole errors are in .pgo/logs/dropped-NAME.log."});
    }
    if (processors_.size() > 1) {
      result.findings.push_back(
          {FindingCode::search_on_mixed_cpus,
           "The search raced on several CPU models (" +
               some_of({processors_.begin(), processors_.end()}) +
               "), so its winner may be the best on none. 'constraint' in [slurm] keeps to one."});
    }
  }

 private:
  std::string give_name(const Recipe& candidate) {
    std::string name = name_of(candidate);
    const auto is_taken = [&](const auto& entry) { return entry.second == name; };
    if (std::ranges::any_of(names_, is_taken)) name += fmt::format("+{}", names_.size());
    return names_[candidate.digest()] = name;
  }

  std::vector<Recipe> still_running(std::vector<Recipe> candidates) const {
    std::erase_if(candidates, [&](const Recipe& each) { return !builds_.contains(each.digest()); });
    return candidates;
  }

  void unless_it_fails(const Variant& variant, const std::function<void()>& work) {
    try {
      work();
    } catch (const Failure& failure) {
      if (runner::is_of_the_machine(failure)) throw;
      drop(variant, failure);
    }
  }

  // Must be called while the failure is being handled.
  void drop(const Variant& variant, const Failure& failure) {
    builds_.erase(variant.recipe.untrained().digest());
    if (variant.name == pgo_variant) failure_of_pgo_ = std::current_exception();
    dropped_.push_back(engine::log_dropped(variant.name, failure, context_));
  }

  const CostLimits& limits() const { return context_.project.bench.limits; }

  void drop_for_cost(const std::string& name, const Recipe& recipe, const std::string& excess) {
    builds_.erase(recipe.untrained().digest());
    too_costly_.push_back(name + " " + excess);
  }

  // Release is not in every race, so its peaks are remembered. True if any was dropped.
  bool drop_the_greedy(const std::vector<Recipe>& field, const std::vector<Measurement>& race) {
    for (size_t index = 0; index < field.size(); ++index) {
      for (const Measurement& measurement : race) {
        const int64_t peak = verdict::usual_peak(measurement.series[index]);
        int64_t& of_release = peaks_of_release_[measurement.configuration];
        if (field[index] == Recipe()) of_release = peak;
        const auto excess =
            verdict::excess_of_memory(limits(), of_release, peak, measurement.configuration);
        if (!excess) continue;
        drop_for_cost(names_.at(field[index].digest()), field[index], *excess);
        break;
      }
    }
    return still_running(field) != field;
  }

  // The training inputs of the workloads that are timed, in an order whose start is a fair sample.
  void choose_configurations(const Build& release) {
    std::vector<Configuration> timed;
    for (const auto& workload : context_.project.workloads) {
      if (config::takes_part(*workload, Phase::eval))
        append(timed, config::every_training_configuration(*workload));
    }
    compares_outputs_ = !timed.empty();
    engine::Selected selected = compares_outputs_ ? engine::select(context_, timed, release)
                                                  : engine::select(context_, Phase::train, release);
    std::mt19937_64 random(context_.options.seed);
    // Sorting by exponential draws puts each first with a chance in proportion to its weight.
    std::multimap<double, Configuration> drawn;
    for (Configuration& each : selected.configurations) {
      const double draw = std::exponential_distribution(each.workload->weight)(random);
      drawn.emplace(draw, std::move(each));
    }
    configurations_ = map_to_vector(drawn, [](const auto& entry) { return entry.second; });
  }

  std::vector<Configuration> configurations_of(const Course& course) const {
    const size_t leading = course.base == Course::Base::all ? config::most_cells_trained_in_full
                           : course.base == Course::Base::sample ? configurations_in_a_sample
                                                                 : 0;
    std::vector<Configuration> chosen;
    size_t named = 0;
    for (size_t index = 0; index < configurations_.size(); ++index) {
      const Configuration& each = configurations_[index];
      const bool is_named = has(course.also, each.name) && ++named <= configurations_in_a_sample;
      if (index < leading || is_named) chosen.push_back(each);
    }
    return chosen;
  }

  std::vector<Measurement> time(const std::vector<Build>& builds,
                                const std::vector<Configuration>& configurations) {
    context_.progress.stage(Stage::racing,
                            fmt::format("{} on {}", count_of(builds.size(), "candidate"),
                                        count_of(configurations.size(), "training configuration")));
    bench::Schedule schedule = engine::schedule_of(context_);
    schedule.budget.reset();
    schedule.pace = {
        .rounds = 14, .least = std::min(Seconds(2), race_budget_), .most = race_budget_};
    schedule.seed += ++races_;
    schedule.rules.compare_outputs = compares_outputs_;
    auto measurements =
        engine_.measurer.measure(builds, configurations, schedule, sharing_).measurements;
    for (const Measurement& measurement : measurements) {
      if (measurement.method == Method::shared_cpu) sharing_.insert(measurement.configuration);
      if (measurement.machine) processors_.insert(measurement.machine->cpu);
    }
    return measurements;
  }

  engine::Engine& engine_;
  const engine::Context& context_;
  std::vector<engine::Fault>& faults_;
  Seconds budget_;
  Seconds race_budget_;
  Stopwatch clock_;
  std::vector<Configuration> configurations_;
  bool compares_outputs_ = true;
  // By the candidates' digests: all that were tried, and those that are still in the search.
  std::map<std::string, std::string> names_;
  std::map<std::string, Build> builds_;
  std::set<std::string> binaries_;
  std::set<std::string> sharing_;  // the configurations that are known to share a core well
  std::set<std::string> processors_;
  std::vector<std::string> dropped_;
  std::vector<std::string> too_costly_;
  std::map<std::string, int64_t> peaks_of_release_;
  std::exception_ptr failure_of_pgo_;
  uint64_t races_ = 0;
};

}  // namespace

SearchResult search_with(engine::Engine& engine, std::optional<Seconds> measuring,
                         std::vector<engine::Fault>& faults) {
  const Build release = engine.builds.build({release_variant, {}});
  EngineEvaluator evaluator(engine, release, measuring, faults);
  SearchResult result = find_fastest(evaluator, space_of(engine, release));
  evaluator.finish(result);
  return result;
}

}  // namespace pgokit::search
