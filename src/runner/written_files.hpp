// What one run left behind: its streams, and the files that it wrote.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "process/access_log.hpp"
#include "runner/subject.hpp"

namespace pgokit::runner {

struct Output {
  enum class Kind {
    printed,       // standard output
    log,           // standard error, or all that a server prints
    declared,      // in the workload's `outputs`
    scratch_file,  // any other file in {scratch}
    other_file,    // any other file at all
  };

  Kind kind = Kind::printed;
  std::string name;  // the same for every subject
  fs::path file;
  uintmax_t start = 0;  // where this run's part begins, in a file that it appended to
};

// The files outside {scratch} that watched runs wrote, with {build} for the subject's own folder.
// The value is whether the file was opened only to add to it.
using OtherFiles = std::map<std::string, bool>;

// Tells the files that a run writes from those that were there before it.
class WrittenFiles {
 public:
  // `others` is null if files outside {scratch} are of no interest.
  WrittenFiles(const Project& project, const Subject& subject, OtherFiles* others);
  WrittenFiles(const WrittenFiles&) = delete;
  WrittenFiles& operator=(const WrittenFiles&) = delete;
  ~WrittenFiles();

  // Before the run.
  void remember(const fs::path& file_or_folder);
  void remember_undeclared();

  // After it.
  std::vector<fs::path> below(const fs::path& file_or_folder) const;
  // Adds to the other files those that a log of the run's writes shows.
  void discover(const std::vector<process::Access>& writes);
  std::vector<Output> undeclared(const std::vector<Output>& declared) const;

 private:
  struct Before {
    std::string stamp;
    uintmax_t size = 0;
    std::optional<fs::file_time_type> true_time;  // if we dated it back
  };

  bool was_written(const fs::path& file) const;
  bool is_copy_of_subject(const fs::path& file) const;
  fs::path path_of(const std::string& other_file) const;

  const Subject& subject_;
  OtherFiles* others_;
  fs::path scratch_;
  fs::path real_build_;
  std::vector<fs::path> our_folders_;
  std::map<fs::path, Before> before_;
};

}  // namespace pgokit::runner
