#include "builder/wrapper_plan.hpp"

#include "model/json.hpp"
#include "support/digest.hpp"

namespace pgokit::builder {

PGOKIT_JSON(WrapperPlan, flags, evidence_flags, only_below, relative_to)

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

void write_record(const fs::path& folder, const std::string& name, const fs::path& object,
                  const std::vector<uint64_t>& applied) {
  fs::create_directories(folder / "records");
  write_value(folder / "records" / Digest().add("name", name).hex(),
              {{"object", object}, {"applied", applied}});
}

CompileRecords read_records(const fs::path& folder, bool only_existing) {
  CompileRecords records;
  for (const fs::path& file : files_below(folder / "records")) {
    const Json record = Json::from_msgpack(read_file(file));
    if (only_existing && !fs::exists(record.at("object").get<std::string>())) continue;
    ++records.compiles;
    for (const uint64_t key : record.at("applied")) records.applied.insert(key);
  }
  return records;
}

}  // namespace pgokit::builder
