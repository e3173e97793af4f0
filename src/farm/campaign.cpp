#include "farm/campaign.hpp"

#include <mutex>

#include "farm/slurm.hpp"
#include "farm/wire.hpp"
#include "process/spawn.hpp"
#include "support/collections.hpp"
#include "train/identity.hpp"

namespace pgokit::farm {
namespace {

std::vector<fs::path> entries_of(const fs::path& folder) {
  return {fs::directory_iterator(folder), {}};
}

bool is_campaign(const fs::path& entry) { return !entry.has_extension(); }

// In one move first, so that no part is left to pass for the whole. A task that is dying may still
// be writing there; then a later command removes the rest.
void discard(const fs::path& entry) {
  const fs::path discarded = entry.string() + ".discarded";
  std::error_code in_use;
  fs::remove_all(discarded, in_use);
  fs::rename(entry, discarded, in_use);
  fs::remove_all(in_use ? entry : discarded, in_use);
}

void forget_ended_commands(const fs::path& farm) {
  const auto entries = entries_of(farm);
  if (std::ranges::none_of(entries, is_campaign)) std::ranges::for_each(entries, discard);
}

std::vector<fs::path> programs_of(const executor::Subject& subject) {
  std::vector<fs::path> files = files_below(subject.build);
  std::erase_if(files, [](const fs::path& file) { return ::access(file.c_str(), X_OK) != 0; });
  append(files, subject.libraries);
  files.push_back(subject.program);
  for (const std::string& word : subject.command)
    files.push_back(process::find_program(word).value_or(word));
  std::erase_if(files, [](const fs::path& file) {
    std::error_code no_such_name;
    return !fs::is_regular_file(file, no_such_name) || ::access(file.c_str(), R_OK) != 0;
  });
  return files;
}

}  // namespace

Digest digest_of_work(const Project& project, const std::vector<Configuration>& configurations,
                      const std::vector<executor::Subject>& subjects) {
  Digest digest;
  digest.add("pgo", digest_of_path("/proc/self/exe"));
  // Without the workloads' places in pgo.toml, which move when [slurm] gains a line.
  std::map<const Workload*, std::shared_ptr<Workload>> placeless;
  train::WorkIdentifier identifier(project);
  std::vector<Configuration> work = configurations;
  for (Configuration& each : work) {
    digest.add("inputs", identifier.identify(each).work);
    auto& workload = placeless[each.workload.get()];
    if (!workload) workload = std::make_shared<Workload>(*each.workload);
    workload->origin.clear();
    each.workload = workload;
  }
  digest.add("configurations", encode(work)).add("batch", encode(project.slurm.batch));
  for (const executor::Subject& subject : subjects) {
    digest.add("subject", encode(subject));
    for (const fs::path& file : programs_of(subject)) digest.add("program", digest_of_path(file));
  }
  return digest;
}

Campaign::Campaign(const fs::path& farm, const std::string& key, const SlurmSettings& settings,
                   Progress& progress)
    : folder_(farm / key), settings_(settings), progress_(progress) {
  fs::create_directories(farm);
  static std::once_flag in_this_command;
  std::call_once(in_this_command, forget_ended_commands, farm);
}

bool Campaign::begin() const {
  for (const fs::path& other : entries_of(folder_.parent_path())) {
    if (other == folder_ || !is_campaign(other)) continue;
    for (const fs::path& job : entries_of(other)) {
      const std::string name = JobFolder(job).job_name();
      if (!JobFolder(job).is_prepared() ||
          std::ranges::all_of(slurm::tasks_named(name), &slurm::TaskState::has_ended))
        continue;
      progress_.note("Cancelling the Slurm job " + name + " of an earlier command, for other work");
      slurm::cancel(name);
    }
    discard(other);
  }
  fs::create_directory(folder_);
  return std::ranges::none_of(entries_of(folder_),
                              [](const fs::path& job) { return JobFolder(job).is_prepared(); });
}

std::map<size_t, std::string> Campaign::run(const std::string& job, const std::vector<Task>& tasks,
                                            const EndsJob& ends_job) const {
  try {
    return run_job(settings_, JobFolder(folder_ / job), tasks, ends_job, progress_);
  } catch (const TaskFailed& failed) {
    // The error names logs in the attempt's folder, so that stays.
    for (const fs::path& each : entries_of(folder_)) {
      if (JobFolder(each).is_prepared()) JobFolder(each).forget_results();
    }
    for (const fs::path& entry : entries_of(folder_.parent_path())) {
      if (!is_campaign(entry)) discard(entry);
    }
    const TaskError& error = failed.error;
    if (error.is_usage) throw UsageError(error.code, error.message, error.hint);
    if (error.subject.empty()) throw Failure(error.code, error.message, error.hint);
    throw executor::SubjectFailure({error.code, error.message, error.hint}, error.subject);
  }
}

void Campaign::remove() const { discard(folder_); }

fs::path Campaign::keepsake() const { return folder_.string() + ".finished"; }

}  // namespace pgokit::farm
