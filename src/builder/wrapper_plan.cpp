#include "builder/wrapper_plan.hpp"

#include "model/json.hpp"
#include "support/digest.hpp"

namespace pgokit::builder {

PGOKIT_JSON(WrapperPlan, flags, evidence_flags, only_below, relative_to)

PGOKIT_JSON(CallRecord, output, arguments, compiles, links, linked_bitcode, level, applied)

namespace {

// MessagePack, because paths need not be UTF-8.
void write_value(const fs::path& file, const Json& value) {
  std::string bytes;
  Json::to_msgpack(value, bytes);
  write_file(file, bytes);
}

}  // namespace

void write_plan(const fs::path& folder, const WrapperPlan& plan) {
  write_value(folder / "plan", plan);
}

std::optional<WrapperPlan> read_plan(const fs::path& folder) {
  if (!fs::exists(folder / "plan")) return std::nullopt;
  return Json::from_msgpack(read_file(folder / "plan")).get<WrapperPlan>();
}

void write_record(const fs::path& folder, const std::string& name, const CallRecord& record) {
  fs::create_directories(folder / "records");
  write_value(folder / "records" / Digest().add("name", name).hex(), record);
}

CompileRecords read_records(const fs::path& folder, bool only_existing) {
  CompileRecords records;
  for (const fs::path& file : files_below(folder / "records")) {
    auto record = Json::from_msgpack(read_file(file)).get<CallRecord>();
    if (only_existing && !fs::exists(record.output)) continue;
    records.compiles += record.compiles ? 1 : 0;
    records.linked_bitcode |= record.linked_bitcode;
    if (!record.level.empty()) records.levels.insert(record.level);
    records.applied.insert(record.applied.begin(), record.applied.end());
    record.applied.clear();
    records.calls.push_back(std::move(record));
  }
  return records;
}

}  // namespace pgokit::builder
