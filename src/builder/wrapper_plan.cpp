#include "builder/wrapper_plan.hpp"

#include "builder/compiler_run.hpp"
#include "model/json.hpp"
#include "support/digest.hpp"
#include "support/packed.hpp"

namespace pgokit::builder {

PGOKIT_JSON(WrapperPlan, flags, evidence_flags, compile_edits, link_edits, only_below, relative_to,
            cache, compiler_digest, profile, profile_digest, shares_front_end, is_only_timed,
            job_slots, jobs, urgency)

PGOKIT_JSON(CallRecord, output, arguments, compiles, links, linked_bitcode, level, applied, time,
            reuse, edits, called_as)

Descriptor WrapperPlan::take_slot() const {
  if (!environment_value(inside_wrapper_variable).empty()) return Descriptor();
  return JobSlots(job_slots, jobs).take(urgency);
}

void write_plan(const fs::path& area, const WrapperPlan& plan) {
  write_file(area / "plan", packed(plan));
}

std::optional<WrapperPlan> read_plan(const fs::path& area) {
  if (!fs::exists(area / "plan")) return std::nullopt;
  return read_packed(area / "plan").get<WrapperPlan>();
}

void write_record(const fs::path& area, const std::string& name, const CallRecord& record) {
  // A wrapper that is killed leaves no part of a record.
  const std::string file = Digest().add("name", name).hex();
  fs::create_directories(area / "records");
  write_file(area / file, packed(record));
  fs::rename(area / file, area / "records" / file);
}

std::vector<fs::path> record_files(const fs::path& area) { return files_below(area / "records"); }

CompileRecords read_records(const fs::path& area, bool only_existing) {
  CompileRecords records;
  for (const fs::path& file : record_files(area)) {
    auto record = read_packed(file).get<CallRecord>();
    if (only_existing && !fs::exists(record.output)) continue;
    records.compiles += record.compiles ? 1 : 0;
    records.linked_bitcode |= record.linked_bitcode;
    records.time += record.time;
    if (!record.level.empty()) records.levels.insert(record.level);
    records.applied.insert(record.applied.begin(), record.applied.end());
    record.applied.clear();
    records.calls.push_back(std::move(record));
  }
  return records;
}

}  // namespace pgokit::builder
