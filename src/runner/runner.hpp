// Runs a configuration on this machine: set-up, server, command, check and teardown. Only the
// command is timed. A failure of any step is a SubjectFailure, unless it is of the machine, and
// leaves no process behind.
#pragma once

#include <functional>
#include <optional>

#include "process/supervisor.hpp"
#include "runner/subject.hpp"
#include "runner/written_files.hpp"

namespace pgokit::runner {

struct RunOptions {
  Phase phase = Phase::eval;
  int core = -1;
  bool count_events = false;
  bool watch_threads = false;
  bool keep_stdout = true;
  bool verify_libraries = true;  // slows the start of each process
  int repetitions = 1;           // of a harness's case
  Environment env;
  std::vector<process::SizeLimit> limits;  // besides those of limits.hpp
  fs::path activity;                       // see process::Request

  // Called after set-up, and before any check or teardown.
  std::function<void()> before_work;
  std::function<void()> after_work;

  // Shown all that each subject's run left, before any check or teardown.
  std::function<void(const Subject&, const process::Result&, const std::vector<Output>&)> inspect;
  OtherFiles* other_files = nullptr;  // where it looks, outside {scratch}
  // If given, the command and its server are watched, and what they write joins `other_files`.
  const process::AccessLog* write_log = nullptr;
};

struct Execution {
  process::Invocation invocation;
  process::Result result;
  fs::path report;  // where the program or its harness could leave its own timings
};

// True of a plain command that reports no timings of its own.
bool needs_nothing_between_runs(const Configuration& configuration, const Subject& subject);

class Runner {
 public:
  // With a log, every process is watched, which is too slow for timing.
  explicit Runner(const Project& project, const process::AccessLog* log = nullptr)
      : project_(project), log_(log), supervisor_(log) {}
  virtual ~Runner() = default;

  // Several subjects run at the same time. Virtual so that a test can stand in for a quiet machine.
  virtual std::vector<Execution> run(const Configuration& configuration,
                                     const std::vector<const Subject*>& subjects,
                                     const RunOptions& options);

  // Many runs in one go, of a workload that `needs_nothing_between_runs`. One result for each turn.
  std::vector<process::Result> run_in_turns(const Configuration& configuration,
                                            const std::vector<const Subject*>& subjects,
                                            const RunOptions& options,
                                            std::vector<process::Turn> turns);

 private:
  const Project& project_;
  const process::AccessLog* log_;
  process::Supervisor supervisor_;
};

}  // namespace pgokit::runner
