// One command's view of a project. Nothing in it changes once it is made.
#pragma once

#include "pipeline/options.hpp"
#include "pipeline/time_ledger.hpp"
#include "store/profile_store.hpp"
#include "store/workspace.hpp"
#include "support/progress.hpp"
#include "toolchain/toolchain.hpp"

namespace pgokit::pipeline {

// The named C and C++ compilers, with rustc if the project needs it.
toolchain::Compilers compilers_for(const Project& project, const std::string& cc,
                                   const std::string& cxx);

class Session {
 public:
  enum class Access { read, write };

  // Reads pgo.toml and checks the options against it. To write, it takes the project's lock.
  Session(const Options& command_options, Progress& command_progress,
          Access access = Access::write);

  // For a project that has no file yet.
  Session(Options command_options, Project detected, Progress& command_progress,
          Access access = Access::write);

  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  // Brings the cache back within its limit.
  ~Session();

  // Both are found on first use, so that a command which builds nothing needs no compiler.
  // `owner` is one of the user's variants, which may name other compilers.
  const toolchain::Compilers& compilers(const std::string& owner = {}) const;
  const toolchain::Toolchain& toolchain(const std::string& owner = {}) const;

  // A folder that lasts as long as the command. Asking does not make it.
  const fs::path& scratch() const { return scratch_; }
  fs::path job_slots() const { return scratch_ / "slots"; }

  const Options options;
  const Project project;
  const store::Workspace workspace;
  const store::ProfileStore profiles;
  mutable TimeLedger progress;

 private:
  Descriptor lock_;
  fs::path scratch_;
  mutable std::recursive_mutex finding_;
  mutable std::map<std::string, toolchain::Compilers> compilers_;
  mutable std::map<std::string, std::unique_ptr<toolchain::Toolchain>> toolchains_;
};

}  // namespace pgokit::pipeline
