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
};

// Whether it seems to be a test, an example or the like.
bool is_aside(const Program& program);

// Those that the build in `folder` made, the likeliest first.
std::vector<Program> built_programs(const Project& project, const fs::path& folder);

// Those that Cargo's manifests declare, the likeliest first. It builds nothing.
std::vector<Program> cargo_programs(const Project& project);

}  // namespace pgokit::init
