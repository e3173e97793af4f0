// One variant's build. Since the build system does not see our flags, it cannot know when they
// change; so a stamp records them, with the settings and the environment, and any difference
// empties the area. So does a change in its files (build_inputs.hpp), but for a plain edit. That
// costs little: variants get a copy of one configured folder, and compiles are cached.
#pragma once

#include <memory>

#include "builder/area.hpp"
#include "builder/build_inputs.hpp"
#include "builder/builder.hpp"
#include "builder/wrapper_plan.hpp"
#include "toolchain/compilers.hpp"

namespace pgokit::builder {

struct BuildRequest {
  BuildSettings settings;
  toolchain::Compilers compilers;
  Recipe recipe;
  WrapperPlan plan;  // its flags, and how it shares the cores
  fs::path folder;   // .pgo/build/VARIANT
  fs::path cache;
  fs::path scratch;  // shared by the builds of one command, and by no others
  fs::path fallback_counts;
  fs::path log;
};

struct Built {
  BuildArea area;
  fs::path program;  // empty where the project names none
  CompileRecords records;
};

class VariantBuild {
 public:
  VariantBuild(const Project& project, BuildRequest request);

  // Why the next build would start afresh, if it would.
  std::optional<std::string> why_afresh() const;
  // The edited sources that the next build would leave to the build system.
  std::vector<fs::path> changed_sources() const;

  Built run() const;
  // What the finished build was made from, and is different now. Files that it did not read, such
  // as those that workloads write, are not among them.
  std::vector<std::string> changes_since_built() const;

  const BuildArea& area() const { return area_; }
  // Where the last build left it; empty where the project names none.
  fs::path program() const;

 private:
  struct Staleness {
    std::optional<std::string> why_afresh;
    std::set<std::string> edited;
  };

  bool tracks_changes() const;
  BuildInputs inputs_in(const fs::path& area) const;
  Staleness staleness(const BuildInputs& inputs) const;
  void bring_up_to_date() const;
  // False if the build system overlooked one of the edited files.
  bool compile(BuildInputs inputs, const std::set<std::string>& edited) const;
  void start_afresh() const;
  void configure() const;
  void publish_plan() const;
  void check_program(const fs::path& program) const;

  BuildRequest request_;
  BuildArea area_;
  std::unique_ptr<Builder> builder_;
  BuildPlaces places_;
  std::map<std::string, std::string> stamp_;
  std::string configuration_;  // a digest of the part of the stamp that configuring depends on
};

}  // namespace pgokit::builder
