#include "pipeline/searching.hpp"

#include <fmt/core.h>

#include <random>
#include <set>

#include "config/matrix.hpp"
#include "pipeline/timing.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "toolchain/bolt.hpp"

namespace pgokit::pipeline {
namespace {

constexpr size_t configurations_in_a_sample = 10;
constexpr double usual_races = 6;
// BOLT pays where the code outgrows the processor's caches.
constexpr int64_t smallest_program_for_bolt = 8 << 20;

class RealLab final : public search::Lab {
 public:
  RealLab(const Session& session, Forge& forge, std::optional<Seconds> measuring)
      : session_(session), forge_(forge) {
    const Variant& release = variants_[release_variant] = build_variant(session, release_variant);
    programs_.insert(digest_of(release));
    const auto stated = session.options.search_budget ? session.options.search_budget
                                                      : session.project.search.budget;
    budget_ = stated.value_or(
        std::max(Seconds(200), 20 * release.record.build_time / session.options.jobs));
    race_budget_ = std::min(budget_ / 12, measuring.value_or(budget_) / usual_races);
    choose_configurations(release);
    session.progress.note(fmt::format("Searching for the fastest recipe, with a budget of {:.0f} s",
                                      budget_.count()));
    clock_ = Stopwatch();
  }

  // Those that the project can use without a change to what it ships.
  std::vector<std::string> steps() const {
    const Variant& release = variants_.at(release_variant);
    const toolchain::Toolchain& toolchain = session_.toolchain();
    std::vector<std::string> unfit;
    // -O3 in place of -Ofast, -Os or -O0 would undo a choice that the project made.
    const bool is_at_o2 = release.levels.contains("2") &&
                          std::ranges::all_of(release.levels, [](const std::string& level) {
                            return level == "2" || level == "3";
                          });
    if (!is_at_o2) unfit.emplace_back("o3");
    if (!session_.project.train.normalize || forge_.plain().training.profiles.size() == 1)
      unfit.emplace_back(step::sum);
    if (!toolchain.has_fat_lto() && !builder::static_libraries(release.folder).empty())
      append(unfit, {step::lto, step::full_lto});
    if (release.record.bytes < smallest_program_for_bolt || !toolchain::find_bolt())
      unfit.emplace_back(step::bolt);
    return Candidate{map_to_vector(toolchain.steps(), &toolchain::Step::name)}.without(unfit).steps;
  }

  std::vector<Candidate> build(const std::vector<Candidate>& candidates) override {
    std::vector<BuildOrder> orders;
    for (const Candidate& candidate : candidates) {
      const std::string name = candidate.name();
      if (variants_.contains(name) || !tried_.insert(name).second) continue;
      unless_it_fails(name, [&] {
        Recipe recipe = forge_.recipe(forge_.train(candidate));
        recipe.is_only_timed = !candidate.has(step::bolt);  // whose profile fits only the final build
        orders.push_back({name, recipe});
      });
    }
    const std::vector<BuildOutcome> outcomes = build_together(session_, orders);
    for (size_t index = 0; index < orders.size(); ++index) {
      const std::string& name = orders[index].name;
      unless_it_fails(name, [&] {
        const Variant& variant = outcomes[index].get();
        // The plain profile always races, to show when it changes nothing.
        if (programs_.insert(digest_of(variant)).second || name == pgo_variant)
          variants_[name] = variant;
      });
    }
    std::vector<Candidate> built = candidates;
    std::erase_if(built, [&](const Candidate& each) { return !variants_.contains(each.name()); });
    return built;
  }

  search::Race race(const std::vector<Candidate>& candidates,
                    const std::vector<std::string>& also) override {
    std::vector<Configuration> chosen = sample_of(also);
    for (size_t index = 0; index < std::min(configurations_.size(), configurations_in_a_sample);
         ++index) {
      const Configuration& each = configurations_[index];
      if (find_by(chosen, &Configuration::name, each.name) == nullptr) chosen.push_back(each);
    }
    return time(candidates, chosen);
  }

  search::Race race_on(const std::vector<Candidate>& candidates,
                       const std::vector<std::string>& names) override {
    return time(candidates, sample_of(names));
  }

  search::Race race_on_all(const std::vector<Candidate>& candidates) override {
    const size_t count = std::min(configurations_.size(), config::most_cells_trained_in_full);
    return time(candidates, {configurations_.begin(), configurations_.begin() + count});
  }

  double spent() const override { return clock_.elapsed() / budget_; }

  // Takes a candidate that crashed or gave other output out of the search, if it can go on without.
  bool disqualify(const runner::SubjectFailure& failure) {
    if (failure.subject == release_variant || failure.subject == pgo_variant ||
        variants_.erase(failure.subject) == 0)
      return false;
    note_failure(failure.subject, failure);
    return true;
  }

  // Removes the builds that lost.
  Findings finish(const Candidate& winner) const {
    for (const std::string& name : tried_) {
      if (name != winner.name() && built_in_candidate(name) == nullptr)
        builder::BuildArea(session_.workspace.build(name)).remove();
    }
    Findings findings;
    if (!failed_.empty()) {
      findings.push_back({FindingCode::candidate_failed, "The search dropped " + some_of(failed_) +
                                                  ". A build that crashes or gives other output "
                                                  "often points to undefined behaviour."});
    }
    if (processors_.size() > 1) {
      findings.push_back(
          {FindingCode::search_on_mixed_cpus,
           "The search raced on several CPU models (" +
               some_of({processors_.begin(), processors_.end()}) +
               "), so its winner may be the best on none. 'constraint' in [slurm] keeps to one."});
    }
    return findings;
  }

 private:
  std::vector<Configuration> sample_of(const std::vector<std::string>& names) const {
    std::vector<Configuration> chosen;
    for (const Configuration& each : configurations_) {
      if (has(names, each.name) && chosen.size() < configurations_in_a_sample)
        chosen.push_back(each);
    }
    return chosen;
  }

  void unless_it_fails(const std::string& name, const std::function<void()>& work) {
    try {
      work();
    } catch (const Failure& error) {
      if (name == pgo_variant) throw;
      note_failure(name, error);
    }
  }

  void note_failure(const std::string& name, const Failure& error) {
    failed_.push_back(name + " (" + std::string(split(error.what(), "\n").front()) + ")");
  }

  static std::string digest_of(const Variant& variant) {
    if (variant.record.program.empty()) return variant.record.name;
    Digest digest;
    digest.add("program", digest_of_path(variant.record.program));
    for (const fs::path& library : variant.libraries)
      digest.add("library", digest_of_path(library));
    return digest.hex();
  }

  // The training inputs of the workloads that are timed, in an order whose start is a fair sample.
  void choose_configurations(const Variant& release) {
    std::vector<Configuration> timed;
    for (const auto& workload : session_.project.workloads) {
      if (config::takes_part(*workload, Phase::eval))
        append(timed, config::every_training_configuration(*workload));
    }
    compares_outputs_ = !timed.empty();
    configurations_ = compares_outputs_ ? with_cases(session_, timed, release)
                                        : configurations_for(session_, Phase::train, release);
    std::mt19937_64 random(session_.options.seed);
    // The least of exponential draws at these rates is each one's in proportion to its weight.
    std::multimap<double, Configuration> drawn;
    for (Configuration& each : configurations_) {
      const double draw = std::exponential_distribution(each.workload->weight)(random);
      drawn.emplace(draw, std::move(each));
    }
    configurations_ = map_to_vector(drawn, [](const auto& entry) { return entry.second; });
  }

  search::Race time(const std::vector<Candidate>& candidates,
                    const std::vector<Configuration>& configurations) {
    session_.progress.stage(Stage::racing, fmt::format("{} on {}", count_of(candidates.size(), "candidate"),
                                        count_of(configurations.size(), "training configuration")));
    auto entrants = map_to_vector(candidates, [&](const Candidate& each) {
      return bench::Entrant{variants_.at(each.name()).subject()};
    });
    bench::assign_folders(entrants, session_.workspace.bench());
    std::vector<bench::Contest> contests = all_against_all(configurations, entrants);
    for (bench::Contest& contest : contests)
      contest.known_to_share = sharing_.contains(contest.configuration.name);

    bench::Schedule schedule = schedule_of(session_.project, session_.options);
    schedule.budget.reset();
    schedule.pace = {
        .rounds = 14, .least = std::min(Seconds(2), race_budget_), .most = race_budget_};
    schedule.seed += ++races_;
    schedule.rules.compare_outputs = compares_outputs_;
    search::Race race{
        measure(session_.project, session_.options, contests, schedule, session_.progress)
            .measurements};
    for (const Measurement& measurement : race.measurements) {
      if (measurement.method == Method::shared_cpu) sharing_.insert(measurement.configuration);
      if (measurement.machine) processors_.insert(measurement.machine->cpu);
    }
    return race;
  }

  const Session& session_;
  Forge& forge_;
  Stopwatch clock_;
  Seconds budget_{};
  Seconds race_budget_{};
  std::vector<Configuration> configurations_;
  bool compares_outputs_ = true;
  std::map<std::string, Variant> variants_;
  std::set<std::string> tried_;
  std::set<std::string> programs_;
  std::set<std::string> sharing_;
  std::set<std::string> processors_;
  std::vector<std::string> failed_;
  uint64_t races_ = 0;
};

}  // namespace

search::SearchResult search_variants(const Session& session, Forge& forge,
                                     std::optional<Seconds> measuring) {
  RealLab lab(session, forge, measuring);
  for (;;) {
    try {
      search::SearchResult result = search::find_fastest(lab, lab.steps());
      append(result.findings, lab.finish(result.winner));
      return result;
    } catch (const runner::SubjectFailure& failure) {
      if (!lab.disqualify(failure)) throw;  // otherwise again, with the builds that it has
    }
  }
}

}  // namespace pgokit::pipeline
