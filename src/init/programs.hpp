// A project's programs, and which of them its users most likely run.
#pragma once

#include "model/project.hpp"

namespace pgokit::init {

struct Program {
  std::string name;  // as `program` spells it
  fs::path file;     // empty until it is built
  bool is_benchmark = false;
  bool is_namesake = false;  // of the project, or its declared default
  Command args;              // what the build needs to make it
  bool needs_target = false;
};

// Whether it seems to be a test, an example or the like.
bool is_aside(const Program& program);

// Those that the build in `folder` made, the likeliest first.
std::vector<Program> built_programs(const Project& project, const fs::path& folder);

// Those that the build files declare, the likeliest first, if its system has such. It builds
// nothing.
std::optional<std::vector<Program>> declared_programs(const Project& project);

}  // namespace pgokit::init
