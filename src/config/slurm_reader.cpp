#include "config/slurm_reader.hpp"

#include <fmt/core.h>

#include <cmath>

#include "support/collections.hpp"

namespace pgokit::config {
namespace {

// With these, pgo would lose sight of its jobs, or share the node that it times on.
const std::vector<std::string> reserved_options = {
    "--array",  "--chdir",         "--clusters", "--error",     "--job-name", "--nodes",
    "--output", "--oversubscribe", "--quiet",    "--test-only", "--wait",     "--wrap"};

std::vector<std::string> read_extra_options(const TableReader& table) {
  std::vector<std::string> options = table.texts("options");
  for (const std::string& option : options) {
    const std::string name = option.substr(0, option.find('='));
    if (!name.starts_with("--") || name.size() == 2 || name.find(' ') != std::string::npos) {
      throw table.mistake_at("options", "'" + option + "' is not a long option of sbatch",
                             R"(Write each as one word, such as options = ["--gres=gpu:1"].)");
    }
    for (const std::string& reserved : reserved_options) {
      if (!reserved.starts_with(name)) continue;  // sbatch takes abbreviations
      throw table.mistake_at("options", "'options' cannot have " + reserved,
                             "Remove it: pgo decides how its jobs are named, placed and watched.");
    }
  }
  return options;
}

// Slurm's own spellings, such as "1:30:00", are passed on.
std::string read_time_limit(const TableReader& table) {
  std::string text = table.text("time");
  if (text.find_first_not_of("0123456789:-") == std::string::npos) return text;
  return fmt::format("{:.0f}", std::ceil(table.duration("time")->count() / 60));
}

}  // namespace

SlurmSettings read_slurm(const TableReader& table) {
  table.allow({"partition", "account", "qos", "constraint", "time", "memory", "cpus", "options",
               "batch", "max_running", "max_queued", "patience"});
  SlurmSettings slurm;
  const auto pass_on = [&](const std::string& option, const std::string& value) {
    if (!value.empty()) slurm.options.push_back("--" + option + "=" + value);
  };
  const auto count = [&](const char* key, int otherwise, int most) {
    return table.has(key) ? table.whole_number(key, 1, 1, most) : otherwise;
  };
  for (const char* key : {"partition", "account", "qos", "constraint"})
    pass_on(key, table.text(key));
  pass_on("time", read_time_limit(table));
  pass_on("mem", table.text("memory"));
  if (table.has("cpus")) pass_on("cpus-per-task", std::to_string(count("cpus", 1, 4096)));
  append(slurm.options, read_extra_options(table));
  slurm.batch = count("batch", slurm.batch, 100'000);
  slurm.max_running = count("max_running", slurm.max_running, 10'000);
  slurm.max_queued = count("max_queued", slurm.max_queued, 10'000);
  slurm.patience = table.duration("patience").value_or(slurm.patience);
  return slurm;
}

}  // namespace pgokit::config
