// One variant's build folder. Since the build system does not see our flags, it cannot know when
// they change; so a stamp records all that the folder was made from, and any difference empties it.
#pragma once

#include <map>
#include <optional>

#include "builder/builder.hpp"
#include "builder/wrapper_plan.hpp"
#include "toolchain/compilers.hpp"

namespace pgokit::builder {

struct BuildRequest {
  BuildSettings settings;
  toolchain::Compilers compilers;
  Recipe recipe;
  WrapperPlan plan;
  fs::path folder;
  fs::path wrapper_folder;
  fs::path fallback_counts;
  fs::path log;
  int jobs = 1;
};

struct Built {
  fs::path folder;
  fs::path program;  // empty where the project names none
  CompileRecords records;
  Seconds time{};  // of the last build from scratch
};

class VariantBuild {
 public:
  VariantBuild(const Project& project, BuildRequest request);

  // Why the next build would start afresh, if it would.
  std::optional<std::string> why_afresh() const;

  Built run() const;

 private:
  void start_afresh() const;
  void publish_plan() const;
  void check_program(const fs::path& program) const;

  BuildRequest request_;

  std::unique_ptr<Builder> builder_;
  std::map<std::string, std::string> stamp_;
};

}  // namespace pgokit::builder
