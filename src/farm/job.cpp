#include "farm/job.hpp"

#include <fmt/core.h>

#include <atomic>
#include <set>

#include "farm/message.hpp"
#include "farm/slurm.hpp"
#include "process/interrupt.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::farm {
namespace {

constexpr int most_submissions = 3;  // of one task, besides Slurm's own requeues
constexpr Seconds time_to_exit{2};
constexpr Seconds time_to_die{60};  // twice the default KillWait

// A controller that has never answered is more likely misconfigured than restarting.
std::atomic<bool> controller_has_answered = false;

// Endings that another try would only repeat, or that someone wanted.
void refuse_final_state(const slurm::TaskState& task) {
  const std::string job = "Slurm job " + task.array;
  if (task.state == "CANCELLED") {
    throw Failure(ErrorCode::job_cancelled, job + " was cancelled",
                  "Run the same command again. The tasks that finished are kept.");
  }
  if (task.state == "TIMEOUT" || task.state == "DEADLINE") {
    throw Failure(ErrorCode::job_limit, "a task of " + job + " ran out of time",
                  "Raise `time`, or lower `batch`, in [slurm].");
  }
  if (task.state == "OUT_OF_MEMORY") {
    throw Failure(ErrorCode::job_limit, "a task of " + job + " ran out of memory",
                  "Raise `memory` in [slurm].");
  }
}

class Job {
 public:
  Job(const SlurmSettings& settings, const JobFolder& folder, const std::vector<Task>& tasks,
      const EndsJob& ends_job, Progress& progress)
      : settings_(settings),
        folder_(folder),
        tasks_(tasks),
        ends_job_(ends_job),
        progress_(progress),
        submissions_(tasks.size()) {}

  std::map<size_t, std::string> run() {
    try {
      size_t array_size = 0;
      while (!ask([&] { array_size = slurm::largest_array(); }))
        process::wait_until_readable(-1, Seconds(1));
      if (folder_.is_prepared()) {
        progress_.note("Taking up the Slurm job " + name_ + " of an earlier command");
        await(unfinished(tasks_.size()));
      } else {
        folder_.prepare(tasks_);
      }
      // Slurm keeps no order within an array, and such a task may read what the last one wrote.
      const size_t most =
          tasks_.front().alone ? 1 : std::min<size_t>(array_size, settings_.max_queued);
      for (std::vector<size_t> numbers; !(numbers = unfinished(most)).empty();) {
        submit(numbers);
        await(numbers);
      }
    } catch (const slurm::Unreachable&) {
      throw;
    } catch (const TaskFailed&) {
      is_cut_short_ = true;
      stop_leftovers();
      throw;
    } catch (...) {
      if (folder_.is_prepared()) slurm::cancel(name_, progress_);
      throw;
    }
    return std::move(results_);
  }

 private:
  // False if the controller did not answer, and may yet.
  bool ask(const std::function<void()>& request) {
    const Stopwatch asked;
    try {
      request();
    } catch (const slurm::Unreachable&) {
      if (!controller_has_answered) throw;
      if (!silence_) {
        silence_ = asked;
        progress_.note(fmt::format("Slurm's controller does not answer. Trying for {:g} s",
                                   settings_.patience.count()));
      }
      if (silence_->elapsed() > settings_.patience) throw;
      return false;
    }
    controller_has_answered = true;
    silence_.reset();
    return true;
  }

  std::vector<size_t> unfinished(size_t most) const {
    std::vector<size_t> numbers;
    for (size_t number = 0; number < tasks_.size() && numbers.size() < most && !is_cut_short_;
         ++number) {
      if (!results_.contains(number)) numbers.push_back(number);
    }
    return numbers;
  }

  Failure lost(size_t number) const {
    const std::string tail = tail_of(folder_.log(number));
    return {ErrorCode::task_lost,
            fmt::format("a task of the Slurm job {} ended {} times without a result", name_,
                        most_submissions) +
                (tail.empty() ? "" : "\nThe end of " + folder_.log(number).string() + ":\n" + tail),
            fmt::format("Every node must have {} and {} at those paths.", folder_.path().string(),
                        program_.string())};
  }

  void submit(const std::vector<size_t>& numbers) {
    const int at_once = settings_.max_running;
    Command arguments = {"--requeue", "--export=ALL"};
    append(arguments, settings_.options);
    append(arguments, {"--nodes=1", "--output=/dev/null",
                       fmt::format("--array=0-{}", numbers.size() - 1) +
                           (at_once > 0 ? fmt::format("%{}", at_once) : "")});
    if (tasks_.front().work == Work::timing) arguments.emplace_back("--exclusive");
    append(arguments, {folder_.script(), program_, folder_.path()});
    size_t repeats = 0;
    for (const size_t number : numbers) {
      if (++submissions_[number] > most_submissions) throw lost(number);
      repeats += submissions_[number] > 1 ? 1 : 0;
      arguments.push_back(std::to_string(number));
      fs::remove(folder_.failed() / arguments.back());
    }
    if (repeats > 0) progress_.note(count_of(repeats, "task") + " ended without a result");
    watched_.clear();  // we may have cancelled the leftovers of the last array
    ask([&] {
      const std::string array = slurm::submit(name_, arguments, folder_.path());
      watched_.insert(array);
      progress_.note("Submitted " + count_of(numbers.size(), "task") + " as Slurm job " + array);
    });
  }

  void read_results() {
    for (const size_t number : JobFolder::numbers_in(folder_.done())) {
      if (results_.contains(number)) continue;
      results_[number] = JobFolder::result_of(folder_.done(), number);
      is_cut_short_ = is_cut_short_ || (ends_job_ && ends_job_(results_[number]));
    }
    for (const size_t number : JobFolder::numbers_in(folder_.failed())) {
      // An earlier command's task gets another try: its build may have been redone under it.
      if (submissions_.at(number) > 0 && !results_.contains(number) && !is_cut_short_)
        throw TaskFailed(decode<TaskError>(JobFolder::result_of(folder_.failed(), number)));
    }
    progress_.advance(static_cast<double>(results_.size()) / static_cast<double>(tasks_.size()),
                      fmt::format("{}/{} tasks{}", results_.size(), tasks_.size(), delay_));
  }

  bool have_results(const std::vector<size_t>& numbers) const {
    return is_cut_short_ ||
           std::ranges::all_of(numbers, [&](size_t number) { return results_.contains(number); });
  }

  // Whether any task is still waiting or running.
  bool review(const std::vector<slurm::TaskState>& tasks) {
    delay_.clear();
    for (const slurm::TaskState& task : tasks) {
      if (task.state == "PENDING" || task.state == "RUNNING") watched_.insert(task.array);
      if (task.state == "PENDING" && task.reason != "None")
        delay_ = ", waiting (" + task.reason + ")";
      if (task.state == "REQUEUE_HOLD" || task.state == "SPECIAL_EXIT")
        delay_ = ", held (scontrol release " + task.array + ")";
      if (watched_.contains(task.array)) refuse_final_state(task);
    }
    return !std::ranges::all_of(tasks, &slurm::TaskState::has_ended);
  }

  // Until these have results, or the queue has none of our tasks. Results are seen in the folder,
  // so the controller, which others need too, is asked less and less often.
  void await(const std::vector<size_t>& numbers) {
    const Stopwatch clock;
    Seconds next_query{0};
    for (read_results(); !have_results(numbers); read_results()) {
      if (clock.elapsed() >= next_query) {
        std::vector<slurm::TaskState> tasks;
        if (ask([&] { tasks = slurm::tasks_named(name_); }) && !review(tasks)) {
          read_results();
          return;
        }
        next_query = clock.elapsed() + std::clamp(clock.elapsed() / 5, Seconds(1), Seconds(30));
      }
      process::wait_until_readable(-1,
                                   std::clamp(clock.elapsed() / 100, Seconds(0.05), Seconds(1)));
    }
    stop_leftovers();
  }

  // A second attempt at a finished task must not run on beside the work that comes next.
  void stop_leftovers() const {
    const Stopwatch clock;
    bool is_cancelled = false;
    const auto is_over = [&](const slurm::TaskState& task) {
      return task.has_ended() || (task.state == "COMPLETING" && !is_cancelled);
    };
    try {
      while (!std::ranges::all_of(slurm::tasks_named(name_), is_over) &&
             clock.elapsed() < time_to_die) {
        if ((is_cut_short_ || clock.elapsed() > time_to_exit) && !std::exchange(is_cancelled, true))
          slurm::cancel(name_, progress_);
        process::wait_until_readable(-1, std::max(Seconds(0.1), clock.elapsed() / 2));
      }
    } catch (const slurm::Unreachable&) {
      if (is_cut_short_) throw;  // otherwise every result is in
    }
  }

  const SlurmSettings& settings_;
  const JobFolder& folder_;
  const std::vector<Task>& tasks_;
  const EndsJob& ends_job_;
  Progress& progress_;
  const std::string name_ = folder_.job_name();
  const fs::path program_ = fs::canonical("/proc/self/exe");

  std::vector<int> submissions_;
  std::map<size_t, std::string> results_;
  bool is_cut_short_ = false;
  std::set<std::string> watched_;  // the arrays whose endings are news to this command
  std::string delay_;
  std::optional<Stopwatch> silence_;
};

}  // namespace

std::map<size_t, std::string> run_job(const SlurmSettings& settings, const JobFolder& folder,
                                      const std::vector<Task>& tasks, const EndsJob& ends_job,
                                      Progress& progress) {
  if (tasks.empty()) return {};
  return Job(settings, folder, tasks, ends_job, progress).run();
}

}  // namespace pgokit::farm
