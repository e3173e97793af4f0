#include "train/counted_run.hpp"

#include <fmt/core.h>

#include <random>

#include "process/run.hpp"
#include "profile/shares.hpp"
#include "runner/limits.hpp"
#include "runner/runner.hpp"
#include "support/job_slots.hpp"
#include "toolchain/runtime_objects.hpp"
#include "train/locked_out.hpp"

namespace pgokit::train {
namespace {

std::optional<Escalation> escalation_for(const RawCounts& counts, const std::string& name,
                                         Counting counting, const toolchain::Toolchain& toolchain) {
  std::optional<Escalation> escalation;
  if (counts.used_threads && counting == Counting::plain) {
    escalation = {Counting::atomic, name + " uses threads"};
  }
  if (counts.incomplete && counting != Counting::continuous) {
    escalation = {Counting::continuous,
                  "a process of " + name + " ended without writing its counts"};
  }
  if (escalation && !toolchain.supports(escalation->counting)) {
    throw Failure(ErrorCode::counts_lost,
                  escalation->reason + ", and " + toolchain.compilers().id.text() +
                      " has no way to keep them",
                  "Let every process exit, or stop it with SIGTERM; or train with Clang.");
  }
  return escalation;
}

void require_none(const LockedOutProcesses& locked_out, const std::string& name) {
  const auto cause = locked_out.first();
  if (!cause) return;
  throw Failure(ErrorCode::counts_lost, "a process of " + name + " left no counts: " + *cause,
                "In training, run every process of the project as the user who runs pgo, and "
                "outside any sandbox that hides that folder.");
}

Failure no_profile(const std::string& name, const process::Invocation& invocation,
                   const fs::path& folder) {
  return process::failure_with_log(
      ErrorCode::no_profile, name + " left no profile", invocation,
      "The command must run the instrumented build, through {program} or {build}, as a user "
      "who can write to " +
          folder.string() + ".");
}

void require_raw_files(const RawCounts& counts, const std::string& name,
                       const process::Invocation& invocation, const fs::path& folder) {
  if (counts.from_another_build) {
    throw process::failure_with_log(ErrorCode::foreign_counts,
                                    name + " ran another project's instrumented build", invocation,
                                    "Run this project's, through {program} or {build}.");
  }
  if (counts.files.empty()) throw no_profile(name, invocation, folder);
  for (const fs::path& file : counts.files) {
    if (fs::file_size(file) > 0) continue;
    throw process::failure_with_log(ErrorCode::bad_profile,
                                    name + " left an empty raw profile, " + file.string(),
                                    invocation, "Check the free space.");
  }
}

}  // namespace

profile::Profile CountedRuns::convert(const RawCounts& counts, const std::string& name,
                                      const fs::path& output) const {
  if (auto profile = take_unconverted(counts.files, output)) return std::move(*profile);
  try {
    toolchain_.convert(counts.files, request_.instrumented.build, output,
                       project_.train.protect_untrained);
  } catch (const Failure& error) {
    throw Failure(error.code(), name + " left a damaged raw profile: " + error.what(),
                  error.hint());
  }
  return toolchain::read_profile(output);
}

std::optional<RunOutcome> CountedRuns::run(const Configuration& configuration, size_t number,
                                           bool is_alone, const process::AccessLog* log) {
  const Descriptor job = request_.job_slots.empty()
                             ? Descriptor()
                             : JobSlots(request_.job_slots, request_.jobs).take();
  runner::Subject subject = request_.instrumented;
  subject.folder = request_.folder / fmt::format("{:05}", number);
  make_empty_directory(subject.folder);
  // A name that no process of an earlier run can know.
  const fs::path counts_folder =
      subject.folder / fmt::format("counts.{:08x}", std::random_device()());
  fs::create_directory(counts_folder);
  subject.env = toolchain::counts_to(counts_folder);
  runner::RunOptions options{.phase = Phase::train, .activity = activity_};
  const fs::path& fallback = request_.fallback_counts;
  const uintmax_t most_bytes = configuration.workload->output_limit;
  options.limits = {{counts_folder, most_bytes, most_raw_files}};
  if (request_.owns_fallback) options.limits.push_back({fallback, most_bytes, most_raw_files});
  if (is_alone && request_.owns_fallback)
    options.before_work = [&] { make_empty_directory(fallback); };
  options.after_work = [&] {
    if (!request_.owns_fallback) return;
    if (is_alone) {
      fs::rename(fallback, counts_folder / cleared_environment);
    } else if (!fs::is_empty(fallback)) {
      are_mixed_ = true;
    }
  };
  const LockedOutProcesses locked_out(counts_folder);
  const LockedOutProcesses locked_out_of_fallback(fallback);
  const runner::Execution execution =
      runner::Runner(project_, log).run(configuration, {&subject}, options).front();
  if (are_mixed_) return std::nullopt;

  const RawCounts counts = survey_counts(counts_folder, request_.fallback_counts);
  if (counts.ran_out_of_room) throw runner::disk_full(request_.folder);
  RunOutcome outcome{.profile = {configuration, configuration.workload->weight},
                     .had_foreign_files = !counts.foreign_files.empty(),
                     .left_strays = execution.result.left_strays};
  if (!request_.lenient) {
    require_none(locked_out, configuration.name);
    require_none(locked_out_of_fallback, configuration.name);
    outcome.escalation = escalation_for(counts, configuration.name, request_.counting, toolchain_);
  }
  if (!outcome.escalation && (!request_.lenient || !counts.files.empty())) {
    require_raw_files(counts, configuration.name, execution.invocation, subject.folder);
    ConfigurationProfile& result = outcome.profile;
    result.file = subject.folder / ("profile" + toolchain_.profile_extension());
    const profile::Profile profile = convert(counts, configuration.name, result.file);
    result.count = profile.weight();
    if (result.count == 0 && !request_.lenient)
      throw no_profile(configuration.name, execution.invocation, subject.folder);
    result.hot_functions = profile::hot_functions(profile, 3);
    result.sketch = profile::Sketch(profile);
  }
  for (const fs::path& bulk :
       {counts_folder, subject.folder / "scratch", subject.folder / "stdout"})
    remove_tree(bulk);
  return outcome;
}

}  // namespace pgokit::train
