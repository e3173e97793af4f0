#include "train/trainer.hpp"

#include <fmt/core.h>

#include <deque>
#include <map>

#include "executor/runner.hpp"
#include "process/run.hpp"
#include "profile/shares.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "toolchain/runtime_objects.hpp"
#include "train/raw_counts.hpp"

namespace pgokit::train {
namespace {

class Trainer {
 public:
  Trainer(const Project& project, const toolchain::Toolchain& toolchain,
          const std::vector<Configuration>& configurations, const TrainingRequest& request,
          Progress& progress)
      : project_(project), toolchain_(toolchain), request_(request), progress_(progress) {
    for (const Configuration& configuration : configurations)
      training_.profiles.push_back({configuration, configuration.workload->weight});
  }

  Training run() {
    make_empty_directory(request_.folder);
    std::vector<size_t> together;
    std::vector<size_t> alone;
    for (size_t index = 0; index < training_.profiles.size(); ++index) {
      const Workload& workload = *training_.profiles[index].configuration.workload;
      (executor::may_overlap(workload) ? together : alone).push_back(index);
    }
    run_batch(together, request_.jobs);
    // Counts of a program that clears its environment do not say which run they are from.
    if (counts_are_mixed_.exchange(false)) {
      done_ = 0;
      run_batch(together, 1);
    }
    run_batch(alone, 1);
    fs::remove_all(request_.fallback_counts);

    if (!with_foreign_files_.empty()) {
      training_.findings.push_back({"foreign-counts-ignored",
                                    "Raw profiles that this build did not write were left out in " +
                                        some_of(with_foreign_files_) + "."});
    }
    if (!with_strays_.empty()) {
      training_.findings.push_back(
          {"processes-stopped",
           "Processes were still running, and were stopped, after " + some_of(with_strays_) + "."});
    }
    return std::move(training_);
  }

 private:
  void run_batch(const std::vector<size_t>& indices, size_t workers) {
    workers = std::min(workers, indices.size());
    make_empty_directory(request_.fallback_counts);
    std::deque<executor::Runner> runners;
    for (size_t worker = 0; worker < workers; ++worker) runners.emplace_back(project_);
    for_each_in_parallel(indices.size(), workers, [&](size_t item, size_t worker) {
      if (!escalating_ && !counts_are_mixed_) train(indices[item], runners[worker], workers == 1);
    });
  }

  void train(size_t index, executor::Runner& runner, bool is_alone) {
    ConfigurationProfile& result = training_.profiles[index];
    const std::string& name = result.configuration.name;
    executor::Subject subject = request_.instrumented;
    subject.slot = request_.folder / fmt::format("{:05}", index);
    const fs::path counts_folder = subject.slot / "counts";
    make_empty_directory(counts_folder);
    subject.env = toolchain::counts_to(counts_folder);
    executor::RunOptions options{.phase = Phase::train};
    const fs::path& fallback = request_.fallback_counts;
    if (is_alone) options.before_work = [&] { make_empty_directory(fallback); };
    options.after_work = [&] {
      if (is_alone) {
        fs::rename(fallback, counts_folder / "cleared-environment");
      } else if (!fs::is_empty(fallback)) {
        counts_are_mixed_ = true;
      }
    };
    const executor::Execution execution =
        runner.run(result.configuration, {&subject}, options).front();
    if (counts_are_mixed_) return;

    const RawCounts counts = survey_counts(counts_folder, request_.fallback_counts);
    if (!request_.lenient && must_escalate(counts, name)) return;
    if (!request_.lenient || !counts.files.empty()) {
      keep_profile(counts, execution.invocation, subject.slot, result);
    }
    for (const char* bulk : {"counts", "scratch", "stdout"}) fs::remove_all(subject.slot / bulk);

    const std::lock_guard lock(mutex_);
    if (!counts.foreign_files.empty()) with_foreign_files_.push_back(name);
    if (execution.result.left_strays) with_strays_.push_back(name);
    const size_t total = training_.profiles.size();
    ++done_;
    progress_.advance(static_cast<double>(done_) / static_cast<double>(total),
                      fmt::format("{}/{}", done_, total));
  }

  bool must_escalate(const RawCounts& counts, const std::string& name) {
    std::optional<Escalation> escalation;
    if (counts.used_threads && request_.counting == Counting::plain) {
      escalation = {Counting::atomic, name + " uses threads"};
    }
    if (counts.incomplete && request_.counting != Counting::continuous) {
      escalation = {Counting::continuous,
                    "a process of " + name + " ended without writing its counts"};
    }
    if (!escalation) return false;
    if (!toolchain_.supports(escalation->counting)) {
      throw Failure("counts-lost",
                    escalation->reason + ", and " + toolchain_.compilers().id.text() +
                        " has no way to keep them",
                    "Let every process exit, or stop it with SIGTERM; or train with Clang.");
    }
    const std::lock_guard lock(mutex_);
    if (!escalating_.exchange(true)) training_.escalation = escalation;
    return true;
  }

  void keep_profile(const RawCounts& counts, const process::Invocation& invocation,
                    const fs::path& slot, ConfigurationProfile& result) const {
    const std::string& name = result.configuration.name;
    const auto no_profile = [&] {
      return process::failure_with_log(
          "no-profile", name + " left no profile", invocation,
          "The command must run the instrumented build, through {program} or {build}, as a user "
          "who can write to " +
              slot.string() + ".");
    };
    if (counts.from_another_build) {
      throw process::failure_with_log(
          "foreign-counts", name + " ran another project's instrumented build", invocation,
          "Run this project's, through {program} or {build}.");
    }
    if (counts.files.empty()) throw no_profile();
    for (const fs::path& file : counts.files) {
      if (fs::file_size(file) > 0) continue;
      throw process::failure_with_log("bad-profile",
                                      name + " left an empty raw profile, " + file.string(),
                                      invocation, "Check the free space.");
    }

    result.file = slot / ("profile" + toolchain_.profile_extension());
    try {
      toolchain_.convert(counts.files, request_.instrumented.build, result.file,
                         project_.train.protect_untrained);
    } catch (const Failure& error) {
      throw Failure(error.code(), name + " left a damaged raw profile: " + error.what(),
                    error.hint());
    }
    const profile::Profile profile = toolchain::read_profile(result.file);
    result.count = profile.weight();
    if (result.count == 0 && !request_.lenient) throw no_profile();
    result.hot_functions = profile::hot_functions(profile, 3);
    result.sketch = profile::Sketch(profile);
  }

  const Project& project_;
  const toolchain::Toolchain& toolchain_;
  const TrainingRequest& request_;
  Progress& progress_;
  Training training_;

  std::mutex mutex_;
  size_t done_ = 0;
  std::vector<std::string> with_foreign_files_;
  std::vector<std::string> with_strays_;
  std::atomic<bool> escalating_ = false;
  std::atomic<bool> counts_are_mixed_ = false;
};

}  // namespace

Training run_training(const Project& project, const toolchain::Toolchain& toolchain,
                      const std::vector<Configuration>& configurations,
                      const TrainingRequest& request, Progress& progress) {
  return Trainer(project, toolchain, configurations, request, progress).run();
}

}  // namespace pgokit::train
