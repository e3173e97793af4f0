#include "farm/task.hpp"

#include "farm/message.hpp"
#include "farm/timing.hpp"
#include "farm/training.hpp"
#include "process/interrupt.hpp"
#include "support/collections.hpp"
#include "support/job_slots.hpp"

namespace pgokit::farm {
namespace {

// Slurm stops a job by signalling its processes one after another. A workload that was stopped can
// look finished, or broken, until our own signal comes.
constexpr Seconds time_for_our_signal{0.1};

// One such task is submitted at a time, but an attempt may live on, on a node that Slurm has lost.
Descriptor wait_until_alone(const JobFolder& folder) {
  for (;; process::wait_until_readable(-1, Seconds(0.5))) {
    if (Descriptor lock = try_lock_file(folder.alone_lock())) return lock;
  }
}

TaskError describe(const Error& error) {
  const auto* blamed = dynamic_cast<const runner::SubjectFailure*>(&error);
  return {error.code(), error.what(), error.hint(),
          dynamic_cast<const UsageError*>(&error) != nullptr,
          blamed == nullptr ? "" : blamed->subject};
}

}  // namespace

void run_task(const JobFolder& folder, size_t number, Progress& progress) {
  const auto task = decode<Task>(read_file(folder.task(number)));
  const Descriptor lock = task.alone ? wait_until_alone(folder) : Descriptor();
  if (has(JobFolder::numbers_in(folder.done()), number)) return;

  const fs::path attempt = folder.new_attempt(number);
  const auto commit = [&](const fs::path& outcomes, const std::string& result) {
    process::wait_until_readable(-1, time_for_our_signal);
    JobFolder::commit(outcomes, number, attempt, result);
  };
  try {
    commit(folder.done(), task.work == Work::training ? train_batch(task.input, attempt, progress)
                                                      : time_batch(task.input, attempt, progress));
  } catch (const Error& error) {
    commit(folder.failed(), encode(describe(error)));
    throw;
  }
}

}  // namespace pgokit::farm
