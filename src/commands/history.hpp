// Past runs. The samples of each are read once, and what they show is kept beside them.
#pragma once

#include "report/history_report.hpp"

namespace pgokit::commands {

class History {
 public:
  History(fs::path database, std::string version)
      : database_(std::move(database)), version_(std::move(version)) {}

  // Both give the latest first.
  std::vector<report::PastRun> latest() const;
  // `run` and the earlier ones of the same project or commands.
  std::vector<report::PastRun> leading_to(const Run& run) const;

  // The latest of the run's commit, or else of its project.
  std::optional<Run> crossval_for(const Run& run) const;

 private:
  report::PastRun concluded(const Run& listed) const;

  fs::path database_;
  std::string version_;
};

}  // namespace pgokit::commands
