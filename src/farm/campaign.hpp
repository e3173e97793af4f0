// The jobs of one training or one benchmark. Their folder is named after what decides their
// results, so a command that is run again finds its jobs, and a different one never does.
#pragma once

#include "executor/subject.hpp"
#include "farm/job.hpp"
#include "support/digest.hpp"

namespace pgokit::farm {

// Of pgo, the configurations, the files that they name, and the subjects' programs.
Digest digest_of_work(const Project& project, const std::vector<Configuration>& configurations,
                      const std::vector<executor::Subject>& subjects);

class Campaign {
 public:
  Campaign(const fs::path& farm, const std::string& key, const SlurmSettings& settings,
           Progress& progress);

  // Cancels and removes any other campaign. True unless an earlier command had begun this one.
  bool begin() const;

  // As run_job. A task's own error ends the campaign, since mending it may change any result.
  std::map<size_t, std::string> run(const std::string& job, const std::vector<Task>& tasks,
                                    const EndsJob& ends_job = {}) const;

  fs::path folder() const { return folder_; }
  void remove() const;

  // Where its outcome can be left for a command that crashes in a later campaign, and so must pass
  // this one again. It is never used after a command that came to its end.
  fs::path keepsake() const;

 private:
  fs::path folder_;
  const SlurmSettings& settings_;
  Progress& progress_;
};

}  // namespace pgokit::farm
