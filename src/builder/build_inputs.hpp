// What a build folder was made from: each file that its commands read, each path that they looked
// for, and the names in each folder that they listed. It grows with every build in that folder.
//
// It answers two questions. Whether the build may be reused errs towards no, which costs a build.
// Whether it is out of date in the middle of a command must not err towards yes, which would stop
// the command, though workloads write their own files among the sources.
#pragma once

#include <map>
#include <set>

#include "builder/build_watch.hpp"
#include "support/json.hpp"

namespace pgokit::builder {

// Where a build's files lie.
struct BuildPlaces {
  fs::path root;  // of the project
  fs::path source;
  std::vector<fs::path> ours;  // what pgokit keeps track of by other means
  fs::path build;
  // The stamp of each path of the source, if the build folder starts as a copy of it.
  std::map<std::string, std::string> copied;
};

enum class BuildStep { configure, compile };

class BuildInputs {
 public:
  // Empty if there is no such record.
  BuildInputs(fs::path record, const BuildPlaces& places);

  // As the step ends, well or not. After a gap in the watch, the build is good for `command` only.
  void add(const BuildWatch& watch, BuildStep step, const std::string& command);
  void expire_after(const std::string& command) { seen_.only_for = command; }
  void save() const;

  bool has_expired(const std::string& command) const;

  struct Changes {
    std::set<std::string> edited;  // sources with a later time, which a build system should notice
    std::vector<std::string> others;
    bool empty() const { return edited.empty() && others.empty(); }
  };
  Changes changes() const;

  // The changes that surely bear on the build. A new file does so only once a build has read it,
  // and no file does that a build wrote, both of which `other_records` tell.
  std::vector<std::string> sure_changes(const std::vector<fs::path>& other_records) const;

  struct File {
    std::string state;  // these two as in process::Input
    std::string stamp;
    bool configures = false;
  };
  struct Seen {
    std::map<std::string, File> files;
    std::set<std::string> present;
    std::set<std::string> absent;
    std::map<std::string, std::set<std::string>> listings;
    std::set<std::string> written;  // in the project
    std::string only_for;
  };

 private:
  std::vector<process::Access> outside_our_folders(const BuildWatch& watch) const;
  void add_file(const std::string& path, const std::string& stamp_when_read, BuildStep step);
  void add_listing(const std::string& folder, const process::PathUse& use,
                   fs::file_time_type start);

  bool is_ours(const std::string& path) const;
  bool is_in_project(const std::string& path) const;
  bool is_bookkeeping(const std::string& path) const;
  bool has_read(const std::string& path) const;
  std::vector<fs::path> new_in_listings() const;
  bool may_be_found(const fs::path& added) const;

  fs::path record_;
  const BuildPlaces& places_;
  Seen seen_;
};

}  // namespace pgokit::builder
