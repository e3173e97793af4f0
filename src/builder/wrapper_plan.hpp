// The files through which pgo and pgokit-cc talk, in a variant's wrapper folder.
#pragma once

#include <set>
#include <unordered_set>

#include "model/recipe.hpp"
#include "support/files.hpp"

namespace pgokit::builder {

struct WrapperPlan {
  Flags flags;
  Flags evidence_flags;
  fs::path only_below;   // if set, objects outside it are the build's own tools
  fs::path relative_to;  // if set, the compiler must not see this folder in an object's path
};

void write_plan(const fs::path& folder, const WrapperPlan& plan);
std::optional<WrapperPlan> read_plan(const fs::path& folder);

// What the wrapper saw of one compile or link.
struct CallRecord {
  fs::path output;
  Command arguments;  // with the variant's flags
  bool compiles = false;
  bool links = false;
  bool linked_bitcode = false;
  std::string level;  // its -O option
  std::vector<uint64_t> applied;
};

// A later call with the same `name` replaces the record.
void write_record(const fs::path& folder, const std::string& name, const CallRecord& record);

// What the wrapper saw of the builds since the folder was made.
struct CompileRecords {
  size_t compiles = 0;
  bool linked_bitcode = false;
  std::set<std::string> levels;
  std::vector<CallRecord> calls;         // without `applied`
  std::unordered_set<uint64_t> applied;  // function keys
};

// With `only_existing`, leaves out compiles whose object is gone.
CompileRecords read_records(const fs::path& folder, bool only_existing);

}  // namespace pgokit::builder
