#include "bench/output_check.hpp"

#include <fmt/core.h>

#include <thread>

#include "process/run.hpp"
#include "support/collections.hpp"
#include "support/processor.hpp"

namespace pgokit::bench {
namespace {

using Kind = runner::Output::Kind;

constexpr size_t most_names_recorded = 5;

// How long the baseline is given to vary as a subject did. `quiet` of its latest runs showed
// nothing new. A short run is repeated more often, since that costs little and finds rarer
// variation.
bool has_had_its_chance(int runs, int quiet, Seconds spent) {
  return runs >= 30 || (spent > Seconds(1) && (quiet >= 5 || runs >= 10));
}

// While it lives, runs are slower and their threads interleave otherwise. That shows which parts of
// an output follow from a run's speed, such as the number of lines of progress.
class BusyMachine {
 public:
  BusyMachine() : threads_(usable_cores().size()) {
    for (std::jthread& thread : threads_) {
      thread = std::jthread([](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
        }
      });
    }
  }

 private:
  std::vector<std::jthread> threads_;
};

bool has_kind(const process::AccessLog& log, process::Access::Kind kind) {
  const std::vector<process::Access> accesses = log.read();
  return find_by(accesses, &process::Access::kind, kind) != nullptr;
}

}  // namespace

std::vector<OutputCheck::Observed> OutputCheck::observe(
    const std::vector<const runner::Subject*>& subjects, runner::RunOptions options) {
  // Runs that go on at once may all write the same file outside {scratch}.
  const bool is_alone = subjects.size() == 1;
  options.other_files = is_alone ? &other_files_ : nullptr;
  std::vector<Observed> runs;
  options.inspect = [&](const runner::Subject& subject, const process::Result& result,
                        const std::vector<runner::Output>& outputs) {
    const auto look_at = [&](const runner::Output& output) {
      return expected_.look_at(output, [&] {
        return facts_of(output, masks_.of(subject), std::max(result.wall, result.cpu));
      });
    };
    runs.push_back({&subject, {}, {map_to_vector(outputs, look_at), is_alone}});
  };
  std::vector<runner::Execution> executions = runner_.run(configuration_, subjects, options);
  for (size_t index = 0; index < runs.size(); ++index)
    runs[index].execution = std::move(executions[index]);
  return runs;
}

// Or else runs it unwatched, if watching gets in its way.
OutputCheck::Observed OutputCheck::watch(const runner::Subject& subject,
                                         const runner::RunOptions& options) {
  const auto run_unwatched = [&] { return std::move(observe({&subject}, options).front()); };
  if (unwatchable_.contains(&subject)) return run_unwatched();
  std::exception_ptr first_failure;
  for (;;) {
    const process::AccessLog log(process::Watched::writes);
    runner::RunOptions watched = options;
    watched.write_log = &log;
    try {
      Observed run = std::move(observe({&subject}, watched).front());
      if (has_kind(log, process::Access::Kind::hindered)) break;
      if (has_kind(log, process::Access::Kind::unseen)) unwatchable_.insert(&subject);
      if (!first_failure) return run;
    } catch (const runner::SubjectFailure& failure) {
      if (failure.code() != ErrorCode::workload_failed) throw;
      if (first_failure || has_kind(log, process::Access::Kind::hindered)) break;
      // Watching is the cause only if the subject passes without it, and then fails with it again.
      first_failure = std::current_exception();
      run_unwatched();
      continue;
    }
    std::rethrow_exception(first_failure);
  }
  unwatchable_.insert(&subject);
  return run_unwatched();
}

std::vector<runner::Execution> OutputCheck::run(const std::vector<const runner::Subject*>& subjects,
                                                const runner::RunOptions& options) {
  const bool is_first = subjects.size() == 1 && watched_.insert(subjects.front()).second;
  std::vector<Observed> runs =
      is_first ? std::vector{watch(*subjects.front(), options)} : observe(subjects, options);
  std::vector<runner::Execution> executions = map_to_vector(runs, &Observed::execution);
  for (Observed& each : runs) {
    if (each.subject == &baseline_) {
      expected_.learn(each.observation);
    } else {
      unjudged_.push_back(std::move(each));
    }
  }
  return executions;
}

void OutputCheck::verify(runner::RunOptions options) {
  options.core = -1;
  options.count_events = options.verify_libraries = false;
  for (const Observed& each : std::exchange(unjudged_, {})) judge(each, options);
}

bool OutputCheck::needs_repeating(const Difference& difference) const {
  // A build's first run may fill a cache, which the baseline filled in an earlier command. And a
  // file that other configurations write meanwhile holds more than this run's work.
  return difference.may_be_chance || (difference.output.kind == Kind::other_file &&
                                      (difference.kind == Difference::Kind::extra || may_overlap_));
}

void OutputCheck::judge(const Observed& run, const runner::RunOptions& options) {
  std::optional<Observation> repeat;
  std::optional<BusyMachine> busy;
  const Stopwatch clock;
  for (int runs = 0, quiet = 0;; ++runs) {
    std::vector<Difference> found = expected_.differences(run.observation);
    if (found.empty()) return expected_.accept(run.observation);
    const auto is_doubtful = [&](const Difference& each) { return needs_repeating(each); };
    if (!repeat && std::ranges::all_of(found, is_doubtful))
      repeat = watch(*run.subject, options).observation;
    if (repeat) {
      const std::vector<Difference> again = expected_.differences(*repeat);
      std::erase_if(found, [&](const Difference& each) {
        return is_doubtful(each) && std::ranges::none_of(again, [&](const Difference& other) {
                 return each.recurs_in(other);
               });
      });
      if (found.empty()) return;
    }
    if (has_had_its_chance(runs, quiet, clock.elapsed())) blame(run, found.front());
    if (runs == 1) busy.emplace();
    quiet = expected_.learn(watch(baseline_, options).observation) ? 0 : quiet + 1;
  }
}

// Reports are published, so they name no folder outside the workload's own.
std::string OutputCheck::shown(const std::string& name) const {
  const fs::path path = name;
  if (!path.is_absolute()) return name;
  const fs::path directory = fs::weakly_canonical(configuration_.workload->directory);
  return is_inside(path, directory) ? path.lexically_relative(directory) : path.filename();
}

void OutputCheck::blame(const Observed& run, const Difference& difference) const {
  const fs::path& file = difference.output.file;
  const std::string name = shown(difference.output.name);
  std::string how = ", in " + name;
  if (difference.kind == Difference::Kind::missing) how = ": it does not write " + name;
  if (difference.kind == Difference::Kind::extra) how = ": it alone writes " + name;
  const bool has_both = difference.kind == Difference::Kind::contents &&
                        file != difference.baselines_file && fs::exists(file);
  const Failure failure(
      ErrorCode::output_differs,
      fmt::format("{} differs from {} on {}{}", run.subject->name, baseline_.name,
                  configuration_.name, how),
      "Do not ship it. Output that changes with optimisation often points to undefined "
      "behaviour. If it is meant to change, give the workload a `check` to judge each run.\n" +
          (has_both ? "To see how:\n  " + shell_line({"diff", difference.baselines_file, file})
                    : "To run it yourself:\n  " + process::pasteable(run.execution.invocation)));
  throw runner::SubjectFailure(failure, run.subject->name);
}

void OutputCheck::describe(Measurement& measurement) const {
  std::vector<std::string> names = expected_.partly_compared();
  if (names.size() > most_names_recorded) {
    names.resize(most_names_recorded);
    names.back() = "other files";
  }
  for (const std::string& name : names) measurement.not_compared.push_back(shown(name));
  if (!unwatchable_.empty())
    measurement.not_compared.emplace_back("files outside {scratch}, which could not be watched");
  measurement.nothing_compared = !expected_.has_content();
}

}  // namespace pgokit::bench
