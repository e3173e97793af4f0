// What pgokit needs from a build system. It knows nothing of PGO: it only has to call the compilers
// that its environment names.
#pragma once

#include "builder/build_watch.hpp"
#include "model/project.hpp"

namespace pgokit::builder {

struct BuildContext {
  Project project;
  BuildSettings settings;  // the project's, with a variant's changes
  std::string variant;
  fs::path folder;
  Environment env;
  fs::path log;
  int jobs = 1;
  std::string host;  // rustc's name for this machine
};

class Builder {
 public:
  explicit Builder(BuildContext context) : context_(std::move(context)) {}
  virtual ~Builder() = default;

  // Sets up an empty build folder.
  virtual void configure(BuildWatch& watch) const = 0;
  // Whether that is real work, which is worth copying for other variants.
  virtual bool configures_apart() const { return false; }
  // Whether its builds may write files outside their folder, which every variant would share.
  virtual bool is_unbounded() const { return false; }
  virtual void compile(BuildWatch& watch) const = 0;
  virtual fs::path program() const { return context_.folder / context_.settings.program; }

  // The paths of the source that it copies, for a build system that cannot be trusted to see
  // changes. Empty for one that can, and that removes the objects of sources it no longer builds.
  virtual std::vector<fs::directory_entry> copied_entries() const { return {}; }

  // If not empty, what is compiled outside it only serves the build, and gets no flags.
  virtual fs::path shipped_folder() const { return {}; }

 protected:
  const BuildContext& context() const { return context_; }
  fs::path top_folder() const { return context_.project.source / context_.settings.subdir; }

  fs::path wrapper_named(const std::string& name) const {
    return context_.folder.parent_path() / "bin" / name;
  }

  void run(BuildWatch& watch, const std::string& what, const Command& command,
           const fs::path& directory) const;

 private:
  BuildContext context_;
};

}  // namespace pgokit::builder
