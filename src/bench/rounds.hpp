// The rounds of one configuration. In each, every variant runs once, in random order or all at
// once on one core, and must give the baseline's output.
#pragma once

#include <random>

#include "bench/background.hpp"
#include "bench/output_check.hpp"
#include "model/run.hpp"
#include "runner/runner.hpp"

namespace pgokit::bench {

struct Entrant {
  runner::Subject subject;
  // Otherwise it is timed for information only, and has no say in when measuring ends.
  bool contender = true;
  bool in_every_round = false;  // otherwise such an entrant runs in a few solo rounds
};

struct Contest {
  Configuration configuration;
  std::vector<const Entrant*> entrants;  // the baseline first
  bool known_to_share = false;           // from earlier solo runs, so that none are needed
};

struct Rules {
  int warmup = 1;
  double min_effect = 0.01;
  size_t family = 1;  // how many comparisons the outcomes must hold for together
  bool overlap = false;
  bool compare_outputs = true;
  int shared_core = 0;
  bool looks_for_rare_runs = false;
};

class Rounds {
 public:
  Rounds(const Contest& contest, const Rules& rules, runner::Runner& runner, Masks& masks,
         std::mt19937_64& random);

  // One round, or several if they are very short.
  void run_round();

  int count() const { return rounds_; }
  Seconds spent() const { return spent_; }
  Seconds last_round() const { return last_round_; }

  // Whether there are enough rounds for an interval.
  bool has_minimum() const;
  // Whether every outcome is known; if so, the measurement is marked as stopped early.
  bool try_to_settle();

  // Makes the last choice of method. False if that leaves too few rounds, so that more must run.
  bool try_to_end();
  Measurement finish();

 private:
  Mode next_mode() const;
  std::vector<size_t> draw_order(Mode mode);
  std::string draw_padding();
  void run_one_round(Mode mode);
  int short_rounds_at_once(Mode mode) const;
  void run_short_rounds(int count);
  void count_round(Mode mode);
  void record(size_t entrant, Mode mode, const runner::Execution& execution);
  void choose_method();
  int steady_rounds() const;
  std::vector<const Series*> contenders() const;

  const Contest& contest_;
  const Rules& rules_;
  runner::Runner& runner_;
  std::mt19937_64& random_;
  runner::RunOptions options_;
  Measurement measurement_;
  std::optional<OutputCheck> output_check_;  // none if outputs are not compared
  std::vector<BackgroundCheck> background_;  // one for each entrant
  bool may_share_;
  bool all_self_timed_ = true;
  int rounds_ = 0;
  int solo_rounds_ = 0;
  int shared_rounds_ = 0;
  int next_look_ = 0;
  Seconds spent_{};
  Seconds last_round_{};
};

}  // namespace pgokit::bench
