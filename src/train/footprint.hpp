// What a watched run depended on, and whether all of that is still as it was.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "process/access_log.hpp"
#include "runner/subject.hpp"

namespace pgokit::train {

struct Input {
  enum class Aspect { contents, listing, presence, status };

  std::string path;
  Aspect aspect = Aspect::contents;
  std::string state;
  std::string stamp;  // while a file keeps this one, it need not be read again
};

// Of the contents of a file, as an Input has it. Empty for any other input.
std::string content_digest(const Input& input);

// The state of an input that someone else changed meanwhile, which never holds.
inline constexpr const char* changed_during_the_run = "changed during the run";

struct Footprint {
  std::vector<Input> inputs;
  std::map<std::string, std::string> left;  // the stamps of the paths that it changed
  std::vector<std::string> rewritten;       // files that it read and then changed
  std::string unknown;                      // why it may have other inputs, if it may

  bool is_repeatable() const { return rewritten.empty() && unknown.empty(); }
};

// In nanoseconds, by its file system's clock, which no copy or `touch` sets back. The end of time
// if it is gone.
int64_t time_of_change(const fs::path& path);

// Reads each version of a file once. Safe to call from any thread.
class FileStates {
 public:
  Input input_at(const fs::path& path);
  bool still_holds(const Input& input);

  // A digest of its program and its shared libraries.
  std::string contents_of(const runner::Subject& subject);

 private:
  struct Version {
    std::mutex reading;
    std::string digest;
  };
  std::string digest_once(const fs::path& file, const std::string& stamp);

  std::mutex mutex_;
  std::map<std::string, Version> versions_;  // by stamp
};

// To be called as the run ends. What is below `own_folders` is neither input nor output.
Footprint footprint_of(const std::vector<process::Access>& accesses,
                       const std::vector<fs::path>& own_folders, FileStates& files);

// What went differently because the run was watched, or null.
const process::Access* hindrance_in(const std::vector<process::Access>& accesses);

// Whether the next run should go unwatched.
bool is_unfit_to_watch(const std::vector<process::Access>& accesses);

// Whether the run may have changed something by which another would take a different course.
bool left_changes(const std::vector<process::Access>& accesses,
                  const std::vector<fs::path>& own_folders);

// Whether the run may have met a file that `left` names, in another state than it was left in.
bool missed_any(const std::vector<process::Access>& accesses,
                const std::map<std::string, std::string>& left);

}  // namespace pgokit::train
