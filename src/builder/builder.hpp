// What pgokit needs from a build system. It knows nothing of PGO: it only has to call the compilers
// that its environment names.
#pragma once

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
  virtual void configure() const = 0;
  // Whether that is real work, which is worth copying for other variants.
  virtual bool configures_apart() const { return false; }
  // What it read to do so, as far as it can tell.
  virtual std::vector<fs::path> build_files() const { return {}; }
  // Whether its builds may write files outside their folder, which every variant would share, or
  // read build files that we cannot list.
  virtual bool is_unbounded() const { return false; }
  virtual void compile() const = 0;
  virtual fs::path program() const { return context_.folder / context_.settings.program; }

  // For a build system that cannot be trusted to see changes: any change to this starts it afresh.
  // Empty for one that can, and that removes the objects of sources which it no longer builds.
  virtual std::string source_state() const { return {}; }

  // Likewise, for the part of the source that says how to build.
  virtual std::string settings_state() const { return {}; }

  // If not empty, what is compiled outside it only serves the build, and gets no flags.
  virtual fs::path shipped_folder() const { return {}; }

 protected:
  const BuildContext& context() const { return context_; }
  fs::path top_folder() const { return context_.project.source / context_.settings.subdir; }

  void run(const std::string& what, const Command& command, const fs::path& directory) const;

 private:
  BuildContext context_;
};

}  // namespace pgokit::builder
