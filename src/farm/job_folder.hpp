// The folder through which pgo and the tasks of one job talk.
//
// A task may run any number of times, even at once. Each attempt works in a folder of its own, and
// ends by making a link to it in done/. Only one can make that link, also over NFS, so exactly one
// whole attempt counts.
#pragma once

#include <string>
#include <vector>

#include "support/error_code.hpp"
#include "support/files.hpp"

namespace pgokit::farm {

enum class Work { training, timing };

struct Task {
  Work work = Work::training;
  bool alone = false;  // its workloads may not overlap with any other
  std::string input;
};

// What a task threw, to be thrown again by pgo.
struct TaskError {
  ErrorCode code = ErrorCode::system_error;
  std::string message;
  std::string hint;
  bool is_usage = false;
  std::string subject;  // the variant to blame, if any
};

class JobFolder {
 public:
  explicit JobFolder(fs::path path) : path_(std::move(path)) {}

  const fs::path& path() const { return path_; }
  std::string job_name() const;

  fs::path script() const { return path_ / "task.sh"; }
  fs::path task(size_t number) const { return path_ / "tasks" / std::to_string(number); }
  fs::path log(size_t number) const { return path_ / "logs" / std::to_string(number); }
  fs::path done() const { return path_ / "done"; }
  fs::path failed() const { return path_ / "failed"; }
  fs::path alone_lock() const { return path_.parent_path() / "alone.lock"; }

  bool is_prepared() const { return fs::exists(script()); }
  void forget_results() const { fs::remove(script()); }
  void prepare(const std::vector<Task>& tasks) const;

  fs::path new_attempt(size_t number) const;

  // `outcomes` is done() or failed().
  static void commit(const fs::path& outcomes, size_t number, const fs::path& attempt,
                     std::string_view result);
  static std::vector<size_t> numbers_in(const fs::path& outcomes);
  static std::string result_of(const fs::path& outcomes, size_t number);

 private:
  fs::path path_;
};

}  // namespace pgokit::farm
