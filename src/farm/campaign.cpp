#include "farm/campaign.hpp"

#include <mutex>

#include "farm/message.hpp"
#include "farm/slurm.hpp"
#include "process/spawn.hpp"
#include "support/collections.hpp"
#include "train/identity.hpp"

namespace pgokit::farm {
namespace {

// The extensions in the farm's folder. A campaign has none.
constexpr const char* passed = ".passed";  // an outcome that this command has had
constexpr const char* kept = ".kept";      // one that the next command may have
constexpr const char* discarded = ".discarded";

std::vector<fs::path> entries_of(const fs::path& folder) {
  return {fs::directory_iterator(folder), {}};
}

bool is_campaign(const fs::path& entry) { return !entry.has_extension(); }

// In one move first, so that no part is left to pass for the whole. A task that is dying may still
// be writing there; then a later command removes the rest.
void discard(const fs::path& entry) {
  const fs::path moved = fs::path(entry).replace_extension(discarded);
  std::error_code in_use;
  fs::remove_all(moved, in_use);
  fs::rename(entry, moved, in_use);
  fs::remove_all(in_use ? entry : moved, in_use);
}

void discard_all(const fs::path& farm, const char* extension) {
  for (const fs::path& entry : entries_of(farm)) {
    if (entry.extension() == extension) discard(entry);
  }
}

void rename_all(const fs::path& farm, const char* from, const char* to) {
  for (const fs::path& entry : entries_of(farm)) {
    if (entry.extension() == from) fs::rename(entry, fs::path(entry).replace_extension(to));
  }
}

void cancel_and_discard(const fs::path& campaign, Progress& progress) {
  for (const fs::path& job : entries_of(campaign)) {
    const std::string name = JobFolder(job).job_name();
    if (!JobFolder(job).is_prepared()) continue;
    progress.note("Dropping the Slurm job " + name + " of an earlier command");
    slurm::cancel(name, progress);
  }
  discard(campaign);
}

std::vector<fs::path> programs_of(const runner::Subject& subject) {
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
                      const std::vector<runner::Subject>& subjects) {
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
  for (const runner::Subject& subject : subjects) {
    digest.add("subject", encode(subject));
    for (const fs::path& file : programs_of(subject)) digest.add("program", digest_of_path(file));
  }
  return digest;
}

void abandon_campaigns(const fs::path& farm, Progress& progress) {
  if (!fs::exists(farm)) return;
  for (const fs::path& entry : entries_of(farm)) {
    if (is_campaign(entry)) cancel_and_discard(entry, progress);
  }
  discard_all(farm, kept);
}

Campaign::Campaign(const fs::path& farm, const std::string& key, const SlurmSettings& settings,
                   Progress& progress)
    : folder_(farm / key), settings_(settings), progress_(progress) {
  fs::create_directories(farm);
  static std::once_flag in_this_command;
  std::call_once(in_this_command, [&] {
    discard_all(farm, passed);
    discard_all(farm, discarded);
  });
}

bool Campaign::begin() const {
  const fs::path farm = folder_.parent_path();
  for (const fs::path& other : entries_of(farm)) {
    if (other != folder_ && is_campaign(other)) cancel_and_discard(other, progress_);
  }
  discard_all(farm, kept);
  rename_all(farm, passed, kept);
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
    rename_all(folder_.parent_path(), kept, passed);
    const TaskError& error = failed.error;
    if (error.is_usage) throw UsageError(error.code, error.message, error.hint);
    if (error.subject.empty()) throw Failure(error.code, error.message, error.hint);
    throw runner::SubjectFailure({error.code, error.message, error.hint}, error.subject);
  }
}

fs::path Campaign::outcome(const std::function<void(const fs::path&)>& make) const {
  fs::path outcome = folder_.string() + passed;
  discard(outcome);
  if (const fs::path earlier = folder_.string() + kept; fs::exists(earlier)) {
    progress_.note("Taking what the Slurm jobs of an earlier command had finished");
    fs::rename(earlier, outcome);
    return outcome;
  }
  make(folder_ / "outcome");
  fs::rename(folder_ / "outcome", outcome);
  end();
  return outcome;
}

void Campaign::end() const {
  rename_all(folder_.parent_path(), kept, passed);
  discard(folder_);
}

}  // namespace pgokit::farm
