// All that pgokit knows of one build system. Each has a file of its own, and a line in
// build_systems.cpp. No other code asks which one a project has.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "builder/builder.hpp"
#include "support/error.hpp"

namespace pgokit::builder {

// How likely it is that a folder is built with a system. The likeliest comes first.
enum class Likelihood {
  in_use,   // whoever made this release, or works in this folder, uses it
  offered,  // it has the system's build file
  generic,  // it has a file that may as well be another system's front or output
  none
};

// A program that the build files name, before anything is built.
struct DeclaredProgram {
  std::string name;  // as `program` spells it
  std::string own_name;
  bool is_benchmark = false;
  std::optional<bool> is_default;  // if its package names a default
  Command args;                    // what the build needs to make it
  bool needs_target = false;       // whether `targets` should name it even if it is the only one
};

// Another way to build, after a failure.
struct Retry {
  std::string note;
  Command args;
};

using BuildOptions = std::map<std::string, std::string>;

class BuildSystem {
 public:
  virtual ~BuildSystem() = default;

  // As `system` spells it, and as people do.
  virtual std::string name() const = 0;
  virtual std::string title() const = 0;

  // A project's top folder has at least one of these. Empty for a system that builds any folder.
  virtual std::vector<std::string> build_files() const = 0;
  bool has_build_file(const fs::path& top) const;
  bool can_build(const fs::path& top) const;
  virtual Likelihood likelihood(const fs::path& top) const;

  // What `command` usually is. Empty for a system that takes none.
  virtual Command usual_command() const { return {}; }
  bool takes_command() const { return !usual_command().empty(); }
  // Whether one of `args` would put another compiler in the place of our wrapper.
  virtual bool chooses_compiler(const std::string& /*argument*/) const { return false; }
  // What the path of a project may not have in it.
  virtual std::vector<std::string> unusable_in_paths() const { return {}; }

  // The programs that it needs on PATH, each with its Debian package.
  virtual Values tools(const Project& project) const = 0;
  // The C and C++ compilers that the settings choose in the system's own way. Each may be empty.
  virtual std::pair<std::string, std::string> chosen_compilers(const fs::path& /*top*/,
                                                               const Command& /*args*/) const {
    return {};
  }
  virtual bool uses_rustc() const { return false; }
  virtual bool builds_one_at_a_time() const { return false; }
  virtual std::unique_ptr<Builder> builder(BuildContext context) const = 0;
  virtual std::optional<Retry> retry_after(const Failure& /*failure*/,
                                           const BuildSettings& /*settings*/) const {
    return std::nullopt;
  }

  // Those of the build in `folder`, with the defaults where it can tell them.
  virtual BuildOptions options_in_force(const BuildSettings& settings,
                                        const fs::path& folder) const;
  // Each one's name, with the argument that turns it on.
  virtual Values options_that_are_off(const BuildSettings& /*settings*/,
                                      const fs::path& /*folder*/) const {
    return {};
  }

  // Nothing for a system whose programs are only found by building them.
  virtual std::optional<std::vector<DeclaredProgram>> declared_programs(
      const Project& /*project*/) const {
    return std::nullopt;
  }
  // Whether `targets` takes the name of a program's file.
  virtual bool has_target_for_each_program() const { return false; }
  // The name of the folders in which it keeps programs that are not the project's.
  virtual std::string private_folder() const { return {}; }
  // The program that `file` starts, if that is a script of this system's; or else `file`.
  virtual fs::path real_program(const fs::path& file) const { return file; }
  // How `program` spells a shared library, given its path in the build folder. Empty if it cannot.
  virtual std::string library_name(const fs::path& file) const { return file; }

 protected:
  // The options that have one of the first values of `opposites`, as -DNAME=VALUE would flip them.
  static Values definitions_that_flip(const BuildOptions& options, const BuildOptions& opposites);
};

// Throws if a tool that a system needs is missing.
fs::path find_tool(const std::string& tool, const std::string& package);

}  // namespace pgokit::builder
