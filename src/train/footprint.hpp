// What a watched run depended on, and whether all of that is still as it was.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "process/access_log.hpp"
#include "process/file_states.hpp"
#include "runner/subject.hpp"

namespace pgokit::train {

using process::changed_during_the_run;
using process::FileStates;
using process::Input;
using process::time_of_change;

// Of the contents of a file, as an Input has it. Empty for any other input.
std::string content_digest(const Input& input);

struct Footprint {
  std::vector<Input> inputs;
  std::map<std::string, std::string> left;  // the stamps of the paths that it changed
  std::vector<std::string> rewritten;       // files that it read and then changed
  std::string unknown;                      // why it may have other inputs, if it may

  bool is_repeatable() const { return rewritten.empty() && unknown.empty(); }
};

// A digest of its program and its shared libraries.
std::string contents_of(const runner::Subject& subject, FileStates& files);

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
