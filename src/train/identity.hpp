// Whether a timed configuration was trained on, judged by what it runs and reads, never by labels.
#pragma once

#include <map>
#include <set>

#include "model/manifest.hpp"
#include "model/project.hpp"

namespace pgokit::train {

class WorkIdentifier {
 public:
  explicit WorkIdentifier(const Project& project) : project_(project) {}

  WorkIdentity identify(const Configuration& configuration);

  // The contents of the files that its `train` or `eval` keys lead to.
  std::vector<std::string> own_inputs(const Configuration& configuration);

  // Each path looked at so far, with its digest if it is an input.
  const std::map<std::string, std::string>& files() const { return contents_; }

 private:
  // `word` with each file that it names replaced by a digest, which is also added to `inputs`.
  std::string by_content(std::string word, const fs::path& directory, const Values& values,
                         std::vector<std::string>& inputs);
  const std::string& content_of(const fs::path& directory, const std::string& name);

  const Project& project_;
  std::map<std::string, std::string> contents_;
};

class TrainedWork {
 public:
  TrainedWork(const Project& project, const std::vector<Contribution>& contributions);

  bool is_held_out(const Configuration& configuration);

 private:
  WorkIdentifier identifier_;
  std::set<std::string> digests_;
};

}  // namespace pgokit::train
