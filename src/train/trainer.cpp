#include "train/trainer.hpp"

#include <fmt/core.h>

#include <exception>
#include <functional>
#include <map>

#include "process/interrupt.hpp"
#include "runner/limits.hpp"
#include "support/collections.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "train/profile_cache.hpp"

namespace pgokit::train {
namespace {

using Accesses = std::vector<process::Access>;

class Trainer {
 public:
  Trainer(const Project& project, const toolchain::Toolchain& toolchain,
          const std::vector<Configuration>& configurations, const TrainingRequest& request,
          Progress& progress)
      : configurations_(configurations),
        request_(request),
        progress_(progress),
        cache_(request.cache.empty() ? nullptr
                                     : std::make_unique<ProfileCache>(project, toolchain, request)),
        runs_(project, toolchain, request, cache_ ? cache_->unfinished_mark() : fs::path()),
        outcomes_(configurations.size()) {}

  Training run() {
    make_empty_directory(request_.folder);
    if (cache_) cache_->begin();
    try {
      run_all();
      if (needs_every_run_) {
        may_reuse_ = needs_every_run_ = false;
        outcomes_.assign(outcomes_.size(), std::nullopt);
        left_by_skipped_.clear();
        done_ = reused_ = 0;
        run_all();
      }
    } catch (const Failure& failure) {
      if (runner::is_of_the_machine(failure)) throw;
      if (is_disk_full(request_.folder)) throw runner::disk_full(request_.folder);
      // Whatever mends a workload may be among the inputs that cannot be known.
      if (cache_) cache_->end();
      throw;
    }
    if (cache_) cache_->end();
    if (request_.owns_fallback) fs::remove_all(request_.fallback_counts);
    if (escalation_) return {.escalation = escalation_};
    if (reused_ > 0) {
      progress_.note(fmt::format("Kept the counts of {} of {}", reused_,
                                 count_of(outcomes_.size(), "configuration")));
    }
    return summary();
  }

 private:
  Training summary() {
    Training training;
    std::vector<std::string> with_foreign_files;
    std::vector<std::string> with_strays;
    std::vector<std::string> with_failures;
    for (std::optional<RunOutcome>& kept : outcomes_) {
      RunOutcome& outcome = kept.value();
      const std::string& name = outcome.profile.configuration.name;
      if (outcome.had_foreign_files) with_foreign_files.push_back(name);
      if (outcome.left_strays) with_strays.push_back(name);
      if (outcome.failed_when_watched) with_failures.push_back(name);
      training.profiles.push_back(std::move(outcome.profile));
    }
    if (!with_foreign_files.empty()) {
      training.findings.push_back({FindingCode::foreign_counts_ignored,
                                   "Raw profiles that this build did not write were left out in " +
                                       some_of(with_foreign_files) + "."});
    }
    if (!with_strays.empty()) {
      training.findings.push_back(
          {FindingCode::processes_stopped,
           "Processes were still running, and were stopped, after " + some_of(with_strays) + "."});
    }
    if (!with_failures.empty()) {
      training.findings.push_back(
          {FindingCode::failed_when_watched,
           some_of(with_failures) + " failed while watched for inputs, and then passed unwatched. "
                                    "The counts are of the run that passed."});
    }
    return training;
  }

  void run_all() {
    std::vector<size_t> together;
    std::vector<size_t> alone;
    for (size_t index = 0; index < configurations_.size(); ++index)
      (runner::may_overlap(*configurations_[index].workload) ? together : alone).push_back(index);
    run_batch(together, request_.jobs);
    if (runs_.are_mixed()) {
      runs_.forget_mixing();
      run_batch(together, 1);
    }
    run_batch(alone, 1);
  }

  void run_batch(const std::vector<size_t>& indices, size_t workers) {
    workers = std::min(workers, indices.size());
    if (request_.owns_fallback) make_empty_directory(request_.fallback_counts);
    for_each_in_parallel(indices.size(), workers, [&](size_t item, size_t) {
      if (!escalating_ && !runs_.are_mixed() && !needs_every_run_ && !outcomes_[indices[item]])
        obtain(indices[item], workers == 1);
    });
  }

  // The cache is asked only now, since an earlier configuration may have written this one's input.
  void obtain(size_t index, bool is_alone) {
    process::throw_if_interrupted();
    if (!cache_) {
      if (auto outcome = train(index, is_alone, nullptr)) accept(index, std::move(*outcome));
      return;
    }
    ProfileCache::Lookup found = cache_->look_up(configurations_[index]);
    if (found.outcome && may_reuse_) {
      cache_->mark_used(*found.outcome);
      accept(index, std::move(*found.outcome));
      const std::lock_guard lock(mutex_);
      for (const auto& [path, stamp] : found.left) left_by_skipped_[path] = stamp;
      ++reused_;
      return;
    }

    Accesses accesses = {{process::Access::Kind::hindered, found.hindrance}};
    std::optional<RunOutcome> outcome;
    if (found.hindrance.empty()) {
      outcome = train_watched(index, is_alone, *cache_, accesses);
    } else if (!lacks_skipped_work(accesses)) {
      outcome = train(index, is_alone, nullptr);
    }
    if (!outcome || needs_every_run_) return;
    const Footprint footprint = cache_->keep(*outcome, accesses);
    accept(index, std::move(*outcome));
    // A file that was only added to still lacks what the skipped run would have put there.
    const std::lock_guard lock(mutex_);
    for (const process::Access& access : accesses) {
      if (access.kind == process::Access::Kind::replace && footprint.left.contains(access.name))
        left_by_skipped_.erase(access.name);
    }
  }

  // Or else unwatched, if watching gets in the way. `accesses` are of the run that gave the counts.
  std::optional<RunOutcome> train_watched(size_t index, bool is_alone, const ProfileCache& cache,
                                          Accesses& accesses) {
    std::optional<RunOutcome> outcome;
    const process::AccessLog log;
    const std::exception_ptr failure = failure_of([&] { outcome = train(index, is_alone, &log); });
    accesses = log.read();
    const process::Access* hindrance = hindrance_in(accesses);
    const bool is_hindered = hindrance != nullptr;
    if (lacks_skipped_work(accesses)) return std::nullopt;
    if (!failure && !is_hindered) return outcome;

    const bool has_left_changes = failure && left_changes(accesses, cache.own_folders());
    accesses = {{process::Access::Kind::hindered,
                 is_hindered ? hindrance->name : "it failed when it was watched"}};
    if (lacks_skipped_work(accesses)) return std::nullopt;
    if (!is_hindered) {
      const std::lock_guard lock(mutex_);
      progress_.note(configurations_[index].name +
                     " failed. Trying it without watching its inputs");
    }
    if (has_left_changes) {
      if (!is_hindered && !fails_only_when_watched(index, is_alone))
        std::rethrow_exception(failure);
      train(index, is_alone, nullptr);  // may do only what the failed run left undone
    }
    outcome = train(index, is_alone, nullptr);
    if (outcome) outcome->failed_when_watched = !is_hindered;
    return outcome;
  }

  // One pass does not show that, since it may be owed to what a failed run left behind.
  bool fails_only_when_watched(size_t index, bool is_alone) {
    const process::AccessLog log;
    return !failure_of([&] { train(index, is_alone, nullptr); }) &&
           failure_of([&] { train(index, is_alone, &log); });
  }

  // Null if `run` passes. A failure that watching cannot have caused is thrown.
  std::exception_ptr failure_of(const std::function<void()>& run) const {
    try {
      run();
    } catch (const Failure& failure) {
      if (runner::is_of_the_machine(failure) || failure.code() == ErrorCode::too_much_output ||
          is_disk_full(request_.folder))
        throw;
      return std::current_exception();
    }
    return nullptr;
  }

  // A configuration may read what an earlier one writes, which was skipped and so has not.
  bool lacks_skipped_work(const Accesses& accesses) {
    const std::lock_guard lock(mutex_);
    if (missed_any(accesses, left_by_skipped_)) needs_every_run_ = true;
    return needs_every_run_;
  }

  void accept(size_t index, RunOutcome outcome) {
    const std::lock_guard lock(mutex_);
    if (outcome.escalation && !escalating_.exchange(true)) escalation_ = outcome.escalation;
    outcomes_[index] = std::move(outcome);
    ++done_;
    progress_.advance(static_cast<double>(done_) / static_cast<double>(outcomes_.size()),
                      fmt::format("{}/{}", done_, outcomes_.size()));
  }

  std::optional<RunOutcome> train(size_t index, bool is_alone, const process::AccessLog* log) {
    return runs_.run(configurations_[index], index, is_alone, log);
  }

  const std::vector<Configuration>& configurations_;
  const TrainingRequest& request_;
  Progress& progress_;
  std::unique_ptr<ProfileCache> cache_;
  CountedRuns runs_;
  bool may_reuse_ = true;

  std::mutex mutex_;
  std::vector<std::optional<RunOutcome>> outcomes_;
  std::optional<Escalation> escalation_;
  std::map<std::string, std::string> left_by_skipped_;
  size_t done_ = 0;
  size_t reused_ = 0;
  std::atomic<bool> needs_every_run_ = false;
  std::atomic<bool> escalating_ = false;
};

}  // namespace

Training run_training(const Project& project, const toolchain::Toolchain& toolchain,
                      const std::vector<Configuration>& configurations,
                      const TrainingRequest& request, Progress& progress) {
  return Trainer(project, toolchain, configurations, request, progress).run();
}

}  // namespace pgokit::train
