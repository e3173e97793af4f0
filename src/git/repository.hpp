// The git repository that holds a project's source. It is only ever read: a revision is checked out
// in a clone of its own, which borrows the repository's objects.
#pragma once

#include <optional>
#include <string>
#include <vector>
#include "support/files.hpp"
#include "support/progress.hpp"

namespace pgokit::git {

class Repository {
 public:
  // Throws if `source` is in none. Revisions are checked out below `checkouts`.
  Repository(fs::path source, fs::path checkouts);

  // The full name of the commit, if the revision names one.
  std::optional<std::string> find(const std::string& revision) const;
  std::string resolve(const std::string& revision) const;

  // The project's source folder as it was at that commit, with its submodules.
  fs::path source_at(const std::string& commit, Progress& progress) const;
  void remove_checkout(const std::string& commit) const;

  // Those that lead to `last` along first parents and that `first` lacks, the oldest first.
  std::vector<std::string> commits_between(const std::string& first, const std::string& last) const;
  // Where the branch that a merge brought in began.
  std::optional<std::string> fork_of(const std::string& merge) const;
  std::string subject_of(const std::string& commit) const;

 private:
  fs::path checkout_of(const std::string& commit) const;
  void check_out(const fs::path& repository, const std::string& commit, const fs::path& folder,
                 Progress& progress) const;

  fs::path source_;
  fs::path checkouts_;
  fs::path top_;
};

bool is_in_repository(const fs::path& folder);
// The short name of the commit that is checked out, with "-dirty" after any edit; or empty.
std::string describe(const fs::path& folder);

std::string short_name(const std::string& commit);

}  // namespace pgokit::git
