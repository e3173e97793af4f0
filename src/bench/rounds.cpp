#include "bench/rounds.hpp"

#include "bench/sample.hpp"
#include "bench/sharing.hpp"
#include "stats/average.hpp"
#include "support/collections.hpp"

namespace pgokit::bench {
namespace {

constexpr int fewest_rounds = 4;
// A dozen rounds can settle a speed-up and miss a rare slow run, so cheap ones go on for longer.
constexpr int rounds_for_rare_runs = 100;
constexpr Seconds time_for_rare_runs{0.5};
constexpr int most_rounds_for_information = 10;
constexpr int shared_rounds_per_solo_round = 8;
constexpr int most_rounds_with_counters = 32;  // they are steady, and slow to set up
constexpr int repetitions_of_a_slow_case = 3;
constexpr Seconds longest_batch{0.03};
constexpr const char* padding_variable = "PGOKIT_PADDING";

bool runs_in_every_round(const Entrant* entrant) {
  return entrant->contender || entrant->in_every_round;
}

}  // namespace

Rounds::Rounds(const Contest& contest, const Rules& rules, runner::Runner& runner, Masks& masks,
               std::mt19937_64& random)
    : contest_(contest),
      rules_(rules),
      runner_(runner),
      random_(random),
      background_(contest.entrants.size()) {
  const Configuration& configuration = contest.configuration;
  const Workload& workload = *configuration.workload;
  may_share_ = runner::may_overlap(workload, rules.overlap) && !workload.server;
  options_.keep_stdout = rules.compare_outputs;
  measurement_ = {.configuration = configuration.name,
                  .workload = workload.name,
                  .cell = configuration.cell,
                  .weight = workload.weight,
                  .sweep = workload.sweep};
  // A workload's own check replaces the comparison, and a harness prints nothing but timings.
  if (rules.compare_outputs && workload.check.empty()) {
    if (configuration.harness == Harness::none) {
      output_check_.emplace(configuration, contest.entrants.front()->subject,
                            runner::may_overlap(workload, rules.overlap), runner, masks);
    } else {
      measurement_.not_compared = {"all that the harness prints"};
      measurement_.nothing_compared = true;
    }
  }
  if (contest.known_to_share) measurement_.method = Method::shared_cpu;
  if ((workload.overlap || rules.overlap) && !may_share_) {
    measurement_.why_not_shared =
        workload.server ? "it has a server" : "an output is outside {scratch}";
  }
  for (const Entrant* entrant : contest.entrants)
    measurement_.series.push_back({entrant->subject.name, {}});
}

std::vector<const Series*> Rounds::contenders() const {
  std::vector<const Series*> series;
  for (size_t index = 0; index < contest_.entrants.size(); ++index) {
    if (contest_.entrants[index]->contender) series.push_back(&measurement_.series[index]);
  }
  return series;
}

Mode Rounds::next_mode() const {
  if (contest_.known_to_share) return rounds_ == 0 ? Mode::cold : Mode::shared;
  // The first round is watched for the files that it writes. And only a harness's first round can
  // tell that a case is so slow that it needs repeating.
  const bool starts_cold =
      output_check_ || contest_.configuration.harness == Harness::google_benchmark;
  if (rounds_ < std::max(rules_.warmup, starts_cold ? 1 : 0)) return Mode::cold;
  const bool solo_is_due = shared_rounds_ >= solo_rounds_ * shared_rounds_per_solo_round;
  return measurement_.method == Method::shared_cpu && !solo_is_due ? Mode::shared : Mode::solo;
}

int Rounds::steady_rounds() const {
  return measurement_.method == Method::shared_cpu ? shared_rounds_ : solo_rounds_;
}

bool Rounds::has_minimum() const { return steady_rounds() >= fewest_rounds; }

void Rounds::run_round() {
  const Stopwatch clock;
  const Mode mode = next_mode();
  if (const int count = short_rounds_at_once(mode); count > 1) {
    run_short_rounds(count);
  } else {
    run_one_round(mode);
  }
  last_round_ = clock.elapsed();
  spent_ += last_round_;
}

std::vector<size_t> Rounds::draw_order(Mode mode) {
  std::vector<size_t> order;
  for (size_t index = 0; index < contest_.entrants.size(); ++index) {
    if (runs_in_every_round(contest_.entrants[index]) ||
        (mode != Mode::shared && solo_rounds_ < most_rounds_for_information)) {
      order.push_back(index);
    }
  }
  // The baseline opens the first round, so that a fault of the workload is laid on no other
  // entrant.
  std::shuffle(order.begin() + (rounds_ == 0 ? 1 : 0), order.end(), random_);
  return order;
}

// The environment's size sets the stack's alignment, which must not favour one side throughout.
std::string Rounds::draw_padding() {
  std::string padding(random_() % 4096, 'x');
  return padding;
}

int Rounds::short_rounds_at_once(Mode mode) const {
  const auto is_plain = [&](const Entrant* entrant) {
    return needs_nothing_between_runs(contest_.configuration, entrant->subject);
  };
  if (mode != Mode::solo || may_share_ || options_.keep_stdout || solo_rounds_ < 2 * fewest_rounds)
    return 1;
  const int count =
      std::min(solo_rounds_ / 2, static_cast<int>(longest_batch / (spent_ / rounds_)));
  return count > 1 && std::ranges::all_of(contest_.entrants, is_plain) ? count : 1;
}

void Rounds::run_short_rounds(int count) {
  std::vector<process::Turn> turns;
  for (int round = 0; round < count; ++round) {
    const std::string padding = padding_variable + ("=" + draw_padding());
    for (const size_t entrant : draw_order(Mode::solo)) turns.push_back({entrant, padding});
  }
  options_.env.erase(padding_variable);
  options_.count_events = solo_rounds_ < most_rounds_with_counters;
  const auto subjects =
      map_to_vector(contest_.entrants, [](const Entrant* entrant) { return &entrant->subject; });
  std::vector<process::Result> results =
      runner_.run_in_turns(contest_.configuration, subjects, options_, turns);
  for (size_t turn = 0; turn < results.size(); ++turn) {
    record(turns[turn].invocation, Mode::solo, {.result = std::move(results[turn])});
    if ((turn + 1) % subjects.size() == 0) count_round(Mode::solo);
  }
}

void Rounds::run_one_round(Mode mode) {
  const std::vector<size_t> order = draw_order(mode);
  options_.env[padding_variable] = draw_padding();
  options_.core = mode == Mode::shared ? rules_.shared_core : -1;
  options_.verify_libraries = options_.watch_threads = rounds_ == 0;
  options_.count_events = mode != Mode::shared && solo_rounds_ < most_rounds_with_counters;
  const size_t at_once = mode == Mode::shared ? order.size() : 1;
  for (size_t first = 0; first < order.size(); first += at_once) {
    std::vector<const runner::Subject*> subjects;
    for (size_t at = first; at < first + at_once; ++at)
      subjects.push_back(&contest_.entrants[order[at]]->subject);
    const auto results = output_check_ ? output_check_->run(subjects, options_)
                                       : runner_.run(contest_.configuration, subjects, options_);
    for (size_t at = 0; at < at_once; ++at) record(order[first + at], mode, results[at]);
  }
  if (output_check_) output_check_->verify(options_);
  count_round(mode);
}

void Rounds::count_round(Mode mode) {
  ++rounds_;
  solo_rounds_ += mode == Mode::solo ? 1 : 0;
  shared_rounds_ += mode == Mode::shared ? 1 : 0;
  // Less and less often, so that the work stays in proportion to the rounds.
  if (mode == Mode::solo && (solo_rounds_ < 16 || std::has_single_bit<unsigned>(solo_rounds_)))
    choose_method();
}

void Rounds::record(size_t entrant, Mode mode, const runner::Execution& execution) {
  const runner::Subject& subject = contest_.entrants[entrant]->subject;
  // What is left of runs that share a core cannot be told apart.
  if (mode != Mode::shared)
    background_[entrant].add(contest_.configuration, subject, execution.result);
  Reading reading =
      runner::blaming(subject, [&] { return read_sample(contest_.configuration, execution); });
  reading.sample.round = rounds_;
  reading.sample.mode = mode;
  if (reading.only_cold && contest_.configuration.harness == Harness::google_benchmark) {
    options_.repetitions = repetitions_of_a_slow_case;
  }
  all_self_timed_ &= reading.sample.reported.has_value();
  may_share_ &= !reading.has_clock_times;
  if (may_share_ && execution.result.used_threads) {
    measurement_.why_not_shared = "it uses more than one core";
    may_share_ = false;
  }
  measurement_.series[entrant].samples.push_back(std::move(reading.sample));
}

void Rounds::choose_method() {
  if (contest_.known_to_share) return;
  measurement_.method = all_self_timed_ ? Method::self_timed : Method::solo_wall;
  const std::vector<const Series*> series = contenders();
  // Variants that are timed for information need their rounds before sharing begins.
  const int solo_rounds_first =
      std::ranges::all_of(contest_.entrants, runs_in_every_round) ? 2 : fewest_rounds;
  if (!may_share_ || series.size() < 2 || solo_rounds_ < solo_rounds_first) return;

  for (size_t index = 1; index < series.size(); ++index) {
    if (methods_disagree(*series.front(), *series[index], rules_.family, rules_.min_effect)) {
      measurement_.why_not_shared = "shared and solo runs disagree";
      may_share_ = false;
      return;
    }
  }
  measurement_.why_not_shared = objection_to_sharing(series).value_or("");
  if (measurement_.why_not_shared.empty()) measurement_.method = Method::shared_cpu;
}

bool Rounds::try_to_settle() {
  if (rounds_ < next_look_ || !has_minimum()) return false;
  if (rules_.looks_for_rare_runs && steady_rounds() < rounds_for_rare_runs &&
      spent_ < time_for_rare_runs)
    return false;
  next_look_ = rounds_ + 1 + rounds_ / 10;
  choose_method();
  const std::vector<const Series*> series = contenders();
  if (series.size() < 2) return false;
  measurement_.stopped_early =
      std::all_of(series.begin() + 1, series.end(), [&](const Series* each) {
        return stats::is_settled(*series.front(), *each, measurement_.method, rules_.family,
                                 rules_.min_effect);
      });
  return measurement_.stopped_early;
}

bool Rounds::try_to_end() {
  const Method measured_with = measurement_.method;
  choose_method();
  // Sharing that is allowed only now has no rounds to show.
  if (measurement_.method == Method::shared_cpu) measurement_.method = measured_with;
  return has_minimum();
}

Measurement Rounds::finish() {
  if (output_check_) output_check_->describe(measurement_);
  return std::move(measurement_);
}

}  // namespace pgokit::bench
