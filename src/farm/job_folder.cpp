#include "farm/job_folder.hpp"

#include <fmt/core.h>

#include <random>

#include "farm/message.hpp"
#include "support/digest.hpp"

namespace pgokit::farm {
namespace {

// Paths come as arguments, so no text of the user's is ever read as shell or as a file pattern.
constexpr const char* script_text = R"(#!/bin/sh
# Arguments: pgo, the job's folder, and the task for each index of the array.
pgo=$1 folder=$2
shift $((SLURM_ARRAY_TASK_ID + 2))
exec "$pgo" farm-task "$folder" "$1" >>"$folder/logs/$1" 2>&1
)";

}  // namespace

std::string JobFolder::job_name() const {
  return "pgo-" + Digest().add("folder", path_.string()).hex();
}

void JobFolder::prepare(const std::vector<Task>& tasks) const {
  make_empty_directory(path_);
  for (const char* name : {"tasks", "logs", "attempts", "done", "failed"})
    fs::create_directory(path_ / name);
  for (size_t number = 0; number < tasks.size(); ++number)
    write_file(task(number), encode(tasks[number]));
  write_atomically(script(), script_text);
}

fs::path JobFolder::new_attempt(size_t number) const {
  std::random_device random;
  for (;;) {
    fs::path attempt = path_ / "attempts" / fmt::format("{}-{:08x}", number, random());
    if (fs::create_directory(attempt)) return attempt;
  }
}

void JobFolder::commit(const fs::path& outcomes, size_t number, const fs::path& attempt,
                       std::string_view result) {
  write_atomically(attempt / "result", result);
  std::error_code error;
  fs::create_directory_symlink(attempt, outcomes / std::to_string(number), error);
  if (error && error != std::errc::file_exists)
    throw fs::filesystem_error("cannot record a task's result", outcomes, error);
}

// By listing, since an NFS client remembers for a while that a name was absent.
std::vector<size_t> JobFolder::numbers_in(const fs::path& outcomes) {
  std::vector<size_t> numbers;
  for (const fs::directory_entry& entry : fs::directory_iterator(outcomes))
    numbers.push_back(std::stoul(entry.path().filename()));
  return numbers;
}

std::string JobFolder::result_of(const fs::path& outcomes, size_t number) {
  return read_file(outcomes / std::to_string(number) / "result");
}

}  // namespace pgokit::farm
