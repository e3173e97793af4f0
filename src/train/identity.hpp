// Whether a timed configuration was trained on, judged by what it runs and reads, never by labels.
#pragma once

#include <map>
#include <set>

#include "model/manifest.hpp"
#include "model/project.hpp"
#include "train/footprint.hpp"
#include "train/trainer.hpp"

namespace pgokit::train {

class WorkIdentifier {
 public:
  explicit WorkIdentifier(const Project& project) : project_(project) {}

  WorkIdentity identify(const Configuration& configuration);

  // The digest of a file or a folder of data. Empty for anything else.
  const std::string& content_of(const fs::path& directory, const std::string& name);

  // Each path looked at so far, with its digest if it is an input.
  const std::map<std::string, std::string>& files() const { return contents_; }

 private:
  // `word` with each file that it names replaced by a digest, which is also added to `inputs`.
  std::string by_content(std::string word, const fs::path& directory, const Values& values,
                         std::vector<std::string>& inputs);

  const Project& project_;
  std::map<std::string, std::string> contents_;
};

// The digests of the data that a training run read. Where its footprint is not the whole story,
// every file that its `train` keys lead to is taken to have been read.
std::vector<std::string> files_read_by(const Project& project, const Configuration& configuration,
                                       const Footprint& footprint, FileStates& files);

// One for each profile. A file that several runs read is listed for the first alone.
std::vector<WorkIdentity> identities_of(const Project& project,
                                        const std::vector<ConfigurationProfile>& profiles);

class TrainedWork {
 public:
  TrainedWork(const Project& project, const std::vector<Contribution>& contributions);

  bool is_held_out(const Configuration& configuration);

 private:
  bool was_trained_on(const fs::path& directory, const fs::path& path);
  bool is_trained_file(const fs::path& directory, const fs::path& file);
  bool lists_only_trained_files(const fs::path& directory, const fs::path& list);

  const Project& project_;
  WorkIdentifier identifier_;
  FileStates files_;
  std::set<std::string> digests_;
};

}  // namespace pgokit::train
