#include "runner/harness.hpp"

#include <map>
#include <set>

#include "config/matrix.hpp"
#include "config/placeholders.hpp"
#include "process/run.hpp"
#include "process/supervisor.hpp"
#include "runner/limits.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"
#include "toolchain/runtime_objects.hpp"

namespace pgokit::runner {
namespace {

// criterion lists a long name as its first 100 bytes, or the whole letters among them, and "...".
// It numbers any that are then alike, but matches a filter against the whole name.
size_t end_of_known_part(const Configuration& configuration) {
  constexpr size_t earliest_cut = 97;
  const size_t dots = configuration.harness_case.rfind("...");
  return configuration.harness == Harness::criterion && dots >= earliest_cut ? dots
                                                                             : std::string::npos;
}

// Both harnesses select cases by regular expression.
std::string matching_only(const Configuration& configuration) {
  const size_t end = end_of_known_part(configuration);
  const std::string name = configuration.harness_case.substr(0, end);
  std::string pattern = "^";
  for (const char letter : name) {
    if (contains(".^$|()[{*+?\\", {&letter, 1})) pattern += '\\';
    pattern += letter;
  }
  return end == std::string::npos ? pattern + "$" : pattern;
}

std::vector<std::string> list_cases(Harness harness, process::Invocation invocation,
                                    const Workload& workload) {
  append(invocation.command, harness == Harness::criterion
                                 ? Command{"--bench", "--list"}
                                 : Command{"--benchmark_list_tests=true"});
  const std::string what = "listing the benchmark cases of " + workload.name;
  const std::vector<process::SizeLimit> limits = {{invocation.output, most_report_bytes},
                                                  {invocation.errors, workload.output_limit}};
  const process::Result result =
      process::Supervisor()
          .run({.invocations = {invocation}, .timeout = workload.timeout, .limits = limits})
          .front();
  require_room(limits, invocation.output.parent_path(), what);
  if (!result.ended_with(0))
    throw process::failure_of(ErrorCode::workload_failed, what, invocation, result);
  const std::string listing = read_file(invocation.output);
  std::vector<std::string> cases;
  std::set<std::string_view> seen;
  for (std::string_view line : split(listing, "\n")) {
    if (harness == Harness::criterion) {
      if (!line.ends_with(": bench") && !line.ends_with(": benchmark")) continue;
      line = line.substr(0, line.rfind(": "));
    }
    if (seen.insert(line).second) cases.emplace_back(line);
  }
  if (cases.empty()) {
    throw process::failure_with_log(ErrorCode::harness_has_no_cases, "the benchmark lists no cases",
                                    invocation,
                                    R"(To run it as an ordinary program, set harness = "none".)");
  }
  return cases;
}

}  // namespace

Harness detect_harness(const fs::path& program) {
  if (!fs::is_regular_file(program)) return Harness::none;
  const MappedFile file(program);
  const std::string_view bytes = file.bytes();
  // pgo itself holds all these words.
  if (!is_elf(bytes) || contains(bytes, "only pgo has this text")) return Harness::none;
  if (contains(bytes, "_ZN9benchmark22RunSpecifiedBenchmarks") ||
      contains(bytes, "[--benchmark_list_tests={true|false}]")) {
    return Harness::google_benchmark;
  }
  return contains(bytes, "Criterion Benchmark") ? Harness::criterion : Harness::none;
}

std::vector<Configuration> expand_harness_cases(const Project& project,
                                                const std::vector<Configuration>& configurations,
                                                const Subject& subject) {
  std::map<std::string, Harness> detected;
  std::vector<Configuration> expanded;
  for (const Configuration& configuration : configurations) {
    const Workload& workload = *configuration.workload;
    const Values values = placeholder_values(project, configuration, subject);
    const Command command = config::expand(workload.command, values);
    Harness harness = workload.harness;
    if (harness == Harness::detect) {
      const auto [entry, is_new] = detected.try_emplace(command.front());
      if (is_new) entry->second = detect_harness(workload.directory / command.front());
      harness = entry->second;
    }
    if (harness == Harness::none) {
      expanded.push_back(configuration);
      continue;
    }

    fs::create_directories(subject.folder / "scratch");
    process::Invocation listing{.command = command,
                                .directory = workload.directory,
                                .env = toolchain::discard_counts(),
                                .output = subject.folder / "cases",
                                .errors = subject.folder / "stderr"};
    for (const auto& [name, value] : workload.env)
      listing.env[name] = config::expand(value, values);
    listing.env["CRITERION_HOME"] = subject.folder / "scratch";
    for (const std::string& name : list_cases(harness, listing, workload)) {
      Configuration& one_case = expanded.emplace_back(configuration);
      one_case.harness = harness;
      one_case.harness_case = name;
      one_case.cell.emplace_back("case", name);
      one_case.name = config::configuration_name(workload.name, one_case.cell);
    }
  }
  return expanded;
}

HarnessCall harness_call(const Configuration& configuration, Phase phase, int repetitions,
                         const fs::path& results) {
  const std::string only = matching_only(configuration);
  if (configuration.harness == Harness::google_benchmark) {
    // Short runs: precision comes from interleaving many of them.
    return {{"--benchmark_filter=" + only, "--benchmark_min_time=0.03",
             "--benchmark_repetitions=" + std::to_string(repetitions),
             "--benchmark_report_aggregates_only=false", "--benchmark_out=" + results.string(),
             "--benchmark_out_format=json"},
            {}};
  }
  // One second is the least that criterion 0.3 accepts. --profile-time skips its statistics,
  // which would otherwise be trained on.
  HarnessCall call{{"--bench", only, "--noplot"}, {{"CRITERION_HOME", results}}};
  append(call.arguments, phase == Phase::train
                             ? Command{"--profile-time", "1"}
                             : Command{"--warm-up-time", "1", "--measurement-time", "1",
                                       "--sample-size", "10", "--nresamples", "1001"});
  return call;
}

}  // namespace pgokit::runner
