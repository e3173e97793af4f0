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
            reuse, edits)

PGOKIT_JSON(CompileInputs, object, files)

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

void write_record(const fs::path& area, const std::string& name, const CallRecord& record,
                  const Values& inputs) {
  // A wrapper that is killed leaves no part of a record.
  const std::string file = Digest().add("name", name).hex();
  const auto put = [&](const char* folder, const Json& value) {
    fs::create_directories(area / folder);
    write_file(area / file, packed(value));
    fs::rename(area / file, area / folder / file);
  };
  put("records", record);
  put("inputs", CompileInputs{record.output, inputs});
}

CompileRecords read_records(const fs::path& area, bool only_existing) {
  CompileRecords records;
  for (const fs::path& file : files_below(area / "records")) {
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

std::vector<CompileInputs> read_inputs(const fs::path& area) {
  return map_to_vector(files_below(area / "inputs"),
                       [](const fs::path& file) { return read_packed(file).get<CompileInputs>(); });
}

}  // namespace pgokit::builder
