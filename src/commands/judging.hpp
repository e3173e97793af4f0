// What `pgo run` and `pgo bench` share: however their work ends, profiles/ is written at most once,
// and only with what was decided.
#pragma once

#include "choice/choice.hpp"
#include "commands/comparison.hpp"
#include "commands/gated_run.hpp"
#include "commands/options.hpp"

namespace pgokit::commands {

struct Judging {
  Run run;
  std::vector<engine::Fault> faults;
  choice::Choice choice;
};

// Does `work`, which fills in the run and changes the choice, and stores both. If it fails, only
// the faults that it saw are stored.
GatedRun judge(engine::Engine& engine, const choice::Catalog& catalog, const Options& options,
               const std::function<void(Judging&)>& work);

struct Decision {
  verdict::Verdict verdict = verdict::Verdict::inconclusive;
  bool settles_choice = false;
  std::optional<Variant> contender;  // the best candidate, if the verdict is open
};

// Applies the faults and the run's verdict to the choice.
Decision decide(Judging& judging, const std::vector<Variant>& compared, bool hold_means_release);

// For a command that gives no verdict, but has seen an optimised build crash or give wrong output.
void withdraw_choice_if_broken(engine::Engine& engine);

}  // namespace pgokit::commands
