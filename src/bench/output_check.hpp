// Makes one configuration's runs, and sees that every subject does what the baseline does.
//
// Each run's outputs are read once it has ended, so outside its time. If they differ from the
// baseline's, the baseline runs again, untimed, until it has varied in the same places itself or
// has shown that it does not. Only then is the subject blamed.
#pragma once

#include "bench/expected_outputs.hpp"
#include "model/run.hpp"
#include "runner/runner.hpp"

namespace pgokit::bench {

class OutputCheck {
 public:
  // `may_overlap` says that other configurations may be running too, as on a farm.
  OutputCheck(const Configuration& configuration, const runner::Subject& baseline, bool may_overlap,
              runner::Runner& runner, Masks& masks)
      : configuration_(configuration),
        baseline_(baseline),
        may_overlap_(may_overlap),
        runner_(runner),
        masks_(masks) {}

  // As Runner::run. The baseline must be the first to run. A subject's first run must be alone and
  // not be timed, because it is watched for the files that it writes.
  std::vector<runner::Execution> run(const std::vector<const runner::Subject*>& subjects,
                                     const runner::RunOptions& options);

  // Judges the runs since the last call. Throws a SubjectFailure for one that differs.
  void verify(runner::RunOptions options);

  // Records what could not be compared.
  void describe(Measurement& measurement) const;

 private:
  struct Observed {
    const runner::Subject* subject = nullptr;
    runner::Execution execution;
    Observation observation;
  };

  std::vector<Observed> observe(const std::vector<const runner::Subject*>& subjects,
                                runner::RunOptions options);
  Observed watch(const runner::Subject& subject, const runner::RunOptions& options);
  void judge(const Observed& run, const runner::RunOptions& options);
  bool needs_repeating(const Difference& difference) const;
  std::string shown(const std::string& name) const;
  [[noreturn]] void blame(const Observed& run, const Difference& difference) const;

  const Configuration& configuration_;
  const runner::Subject& baseline_;
  bool may_overlap_;
  runner::Runner& runner_;
  Masks& masks_;
  ExpectedOutputs expected_;
  runner::OtherFiles other_files_;
  std::set<const runner::Subject*> watched_;
  std::set<const runner::Subject*> unwatchable_;
  std::vector<Observed> unjudged_;
};

}  // namespace pgokit::bench
