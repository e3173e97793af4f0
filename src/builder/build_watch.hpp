// Runs the commands of a build under the watcher (process/watcher.hpp). No build system lists all
// that it reads: not the libraries behind -l, nor what a generator or a $(shell) opens, nor a file
// that it looked for in vain.
#pragma once

#include <set>

#include "process/access_log.hpp"
#include "process/invocation.hpp"

namespace pgokit::builder {

class BuildWatch {
 public:
  // Throws unless the command exits 0. One that watching made fail is run again without.
  void require(const process::Invocation& invocation, const std::string& what);

  // For a file that we put in the source only while the build runs.
  void treat_as_absent(const fs::path& file);
  // For a file that we read on the build's behalf.
  void treat_as_read(const fs::path& file);
  // For work that is known to have been done out of sight, as by a server.
  void note_gap() { has_gap_ = true; }

  const std::vector<process::Access>& accesses() const { return accesses_; }
  fs::file_time_type start() const { return start_; }
  bool has_gap() const { return has_gap_; }
  // Of `files`, those that no process opened or made.
  std::set<std::string> untouched(std::set<std::string> files) const;

 private:
  // Says whether watching hindered the command.
  bool take_in(const process::AccessLog& log);

  std::vector<process::Access> accesses_;
  fs::file_time_type start_ = fs::file_time_type::clock::now();
  std::set<std::string> lent_;
  bool has_gap_ = false;
};

}  // namespace pgokit::builder
