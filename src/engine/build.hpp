// A variant that has been built, or unpacked.
#pragma once

#include <set>

#include "builder/area.hpp"
#include "builder/wrapper_plan.hpp"
#include "model/run.hpp"
#include "runner/subject.hpp"
#include "support/digest.hpp"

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

  void record_sizes() {
    record.bytes = record.program.empty() ? 0 : static_cast<int64_t>(fs::file_size(record.program));
    record.library_bytes = 0;
    for (const fs::path& each : libraries) {
      if (each != record.program) record.library_bytes += static_cast<int64_t>(fs::file_size(each));
    }
  }

  // The name by which it called the C or C++ compiler most often; empty if there were none.
  std::string compiler_name() const {
    std::map<std::string, size_t> uses;
    for (const builder::CallRecord& call : calls) {
      if (call.compiles && !call.called_as.empty()) ++uses[call.called_as];
    }
    if (uses.empty()) return {};
    return std::ranges::max_element(uses, {}, [](const auto& each) { return each.second; })->first;
  }

  std::string digest_of_binaries() const {
    Digest digest;
    digest.add("program", record.program.empty() ? record.recipe : digest_of_path(record.program));
    for (const fs::path& library : libraries) digest.add("library", digest_of_path(library));
    return digest.hex();
  }

  runner::Subject subject() const {
    return {.name = record.name,
            .build = folder,
            .program = record.program,
            .libraries = libraries,
            .env = env};
  }
};

}  // namespace pgokit::engine
