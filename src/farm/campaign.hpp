// The jobs of one training or one benchmark. Their folder is named after what decides their
// results, so a command that is run again finds its jobs, and a different one never does.
#pragma once

#include "farm/job.hpp"
#include "runner/subject.hpp"
#include "support/digest.hpp"

namespace pgokit::farm {

// Of pgo, the configurations, the files that they name, and the subjects' programs.
Digest digest_of_work(const Project& project, const std::vector<Configuration>& configurations,
                      const std::vector<runner::Subject>& subjects);

// For work that runs here, which jobs that an earlier command left must not run beside.
void abandon_campaigns(const fs::path& farm, Progress& progress);

class Campaign {
 public:
  Campaign(const fs::path& farm, const std::string& key, const SlurmSettings& settings,
           Progress& progress);

  // Cancels and removes any other campaign. True unless an earlier command had begun this one.
  bool begin() const;

  // As run_job. A task's own error ends the campaign, since mending it may change any result.
  std::map<size_t, std::string> run(const std::string& job, const std::vector<Task>& tasks,
                                    const EndsJob& ends_job = {}) const;

  // A command that is run again must get past the campaigns before the one that was cut short. So
  // an outcome, a folder that `make` fills, is kept for as long as a later campaign is under way,
  // and serves only the next command.
  fs::path outcome(const std::function<void(const fs::path&)>& make) const;

  void end() const;

 private:
  fs::path folder_;
  const SlurmSettings& settings_;
  Progress& progress_;
};

}  // namespace pgokit::farm
