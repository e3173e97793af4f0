// The files through which pgo and pgokit-cc talk, in a variant's area.
#pragma once

#include <optional>
#include <set>
#include <unordered_set>

#include "model/flags.hpp"
#include "model/project.hpp"
#include "recipe/recipe.hpp"
#include "support/job_slots.hpp"

namespace pgokit::builder {

// Each wrapper script sets this to its own name.
inline constexpr const char* called_as_variable = "PGOKIT_CALLED_AS";

struct WrapperPlan {
  Flags flags;
  Flags evidence_flags;
  std::vector<CompileEdit> compile_edits;
  std::vector<LinkEdit> link_edits;  // with absolute paths
  fs::path only_below;               // if set, objects outside it are the build's own tools
  fs::path relative_to;  // if set, the compiler must not see this folder in an object's path

  fs::path cache;  // empty where the compiler may do more than its options say
  std::string compiler_digest;
  fs::path profile;
  std::string profile_digest;
  bool shares_front_end = false;
  bool is_only_timed = false;

  fs::path job_slots;
  int jobs = 1;
  JobSlots::Urgency urgency = JobSlots::Urgency::now;

  // Holds nothing in a wrapper that another called.
  Descriptor take_slot() const;
};

void write_plan(const fs::path& area, const WrapperPlan& plan);
std::optional<WrapperPlan> read_plan(const fs::path& area);

enum class Reuse { none, front_end_made, front_end, object };

// What the wrapper saw of one compile or link.
struct CallRecord {
  fs::path output;
  Command arguments;  // with the variant's flags
  bool compiles = false;
  bool links = false;
  bool linked_bitcode = false;
  std::string level;  // its -O option
  std::vector<uint64_t> applied;
  Seconds time{};  // with that of the work which it reused
  Reuse reuse = Reuse::none;
  std::vector<std::string> edits;  // the globs of those that it matched
  std::string called_as;           // the name by which the build called a C or C++ compiler
};

// A later call with the same `name` replaces the record.
void write_record(const fs::path& area, const std::string& name, const CallRecord& record);
std::vector<fs::path> record_files(const fs::path& area);

// What the wrapper saw of the builds since the area was made.
struct CompileRecords {
  size_t compiles = 0;
  bool linked_bitcode = false;
  std::set<std::string> levels;
  std::vector<CallRecord> calls;         // without `applied`
  std::unordered_set<uint64_t> applied;  // function keys
  Seconds time{};
};

// With `only_existing`, leaves out compiles whose object is gone.
CompileRecords read_records(const fs::path& area, bool only_existing);

}  // namespace pgokit::builder
