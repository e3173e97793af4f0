// One variant's build. Since the build system does not see our flags, it cannot know when they
// change; so a stamp records all that the area was made from, and any difference empties it. That
// costs little: variants get a copy of one configured folder, and compiles are cached.
#pragma once

#include <memory>

#include "builder/area.hpp"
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
  // The files that the last build's compiles are known to have read, and that have changed since.
  std::vector<fs::path> changed_sources() const;

  Built run() const;

  const BuildArea& area() const { return area_; }
  // Where the last build left it; empty where the project names none.
  fs::path program() const;

 private:
  bool tracks_changes() const;
  // Each object that is out of date by content, with a file that makes it so.
  std::map<fs::path, fs::path> stale_objects() const;
  void start_afresh() const;
  void configure() const;
  void publish_plan() const;
  void check_program(const fs::path& program) const;

  BuildRequest request_;
  fs::path source_;
  BuildArea area_;
  std::unique_ptr<Builder> builder_;
  std::map<std::string, std::string> stamp_;
  std::string configuration_;  // a digest of the part of the stamp that configuring depends on
};

}  // namespace pgokit::builder
