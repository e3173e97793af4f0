// A variant that has been built, or unpacked.
#pragma once

#include <set>

#include "builder/area.hpp"
#include "builder/wrapper_plan.hpp"
#include "model/run.hpp"
#include "runner/subject.hpp"

namespace pgokit::engine {

struct Build {
  Recipe recipe;
  VariantRecord record;
  fs::path folder;
  std::vector<fs::path> libraries;
  builder::BuildArea area;       // empty for a prebuilt one
  std::set<std::string> levels;  // the project's own -O options
  std::vector<builder::CallRecord> calls;
  Environment env;  // that its workloads need

  runner::Subject subject() const {
    return {.name = record.name,
            .build = folder,
            .program = record.program,
            .libraries = libraries,
            .env = env};
  }
};

}  // namespace pgokit::engine
