#include "commands/diff.hpp"

#include <fmt/core.h>

#include "commands/ends.hpp"
#include "engine/build_facts.hpp"
#include "engine/configurations.hpp"
#include "engine/engine.hpp"
#include "explain/function_times.hpp"
#include "process/run.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::commands {
namespace {

using explain::FunctionTimes;

constexpr int fewest_rounds = 4;
constexpr int most_rounds = 200;
constexpr Seconds default_budget{10};

// With the software clock, which needs no hardware counter. It leaves nothing in ~/.debug.
Command under_perf(const std::string& samples, const Command& command) {
  Command line = {"perf",
                  "record",
                  "--quiet",
                  "--no-buildid",
                  "--no-buildid-cache",
                  "--no-bpf-event",
                  "--event=cpu-clock",
                  fmt::format("--freq={}", explain::samples_per_second),
                  "--output",
                  samples,
                  "--"};
  append(line, command);
  return line;
}

std::optional<Finding> obstacle_to_perf(const fs::path& folder) {
  const fs::path log = folder / "probe.log";
  const process::Result probe =
      process::run({.command = under_perf(folder / "probe.data", {"true"}), .output = log});
  if (probe.ended_with(0)) return std::nullopt;
  if (!probe.start_error.empty()) {
    return Finding{FindingCode::perf_missing,
                   "Functions are not compared, because perf is not installed. Debian has it in "
                   "the package linux-perf."};
  }
  return Finding{FindingCode::perf_not_permitted,
                 "Functions are not compared, because perf cannot record here. It needs `sysctl "
                 "kernel.perf_event_paranoid=2` or lower and, in a container, leave to call "
                 "perf_event_open. `perf record -e cpu-clock true` gives its own account."};
}

// A server does the work that its client waits for.
Configuration sampled(Configuration configuration) {
  Workload workload = *configuration.workload;
  Command& command = workload.server ? workload.server->command : workload.command;
  command = under_perf("{scratch}/../perf.data", command);
  configuration.workload = std::make_shared<const Workload>(std::move(workload));
  return configuration;
}

std::string take_report(const runner::Subject& subject) {
  const fs::path samples = subject.folder / "perf.data";
  const fs::path report = subject.folder / "perf.txt";
  // The user's ~/.perfconfig could change the columns.
  process::require({.command = {"perf", "report", "--input", samples, "--stdio", "--quiet",
                                "--no-demangle", "--field-separator=\t", "--fields=period,dso,sym"},
                    .env = {{"PERF_CONFIG", "/dev/null"}, {"DEBUGINFOD_URLS", ""}},
                    .output = report,
                    .errors = subject.folder / "perf.log"},
                   ErrorCode::perf_failed, "reading the samples of " + subject.name);
  fs::remove(samples);
  return read_file(report);
}

void compare_functions(const engine::Context& context,
                       const std::vector<Configuration>& configurations,
                       const std::vector<bench::Entrant>& entrants, Difference& difference) {
  context.progress.stage(Stage::sampling, count_of(configurations.size(), "configuration"));
  const Seconds budget = context.project.bench.budget.value_or(default_budget);
  runner::Runner runner(context.project);
  FunctionTimes times;
  const Stopwatch clock;
  int& round = difference.rounds;
  for (const Configuration& configuration : configurations) {
    for (const bench::Entrant& entrant : entrants)
      runner.run(configuration, {&entrant.subject}, {});  // warms up, and checks its libraries
  }
  const auto fits = [&] { return clock.elapsed() * (round + 1) / round < budget; };
  for (; round < fewest_rounds || (round < most_rounds && fits()); ++round) {
    for (const Configuration& configuration : configurations) {
      for (const int turn : {0, 1}) {
        const auto side = static_cast<FunctionTimes::Side>((round + turn) % 2);
        const runner::Subject& subject = entrants[side].subject;
        runner.run(sampled(configuration), {&subject}, {.verify_libraries = false});
        times.add(side, round, take_report(subject));
      }
    }
    context.progress.advance(std::min(1.0, clock.elapsed() / budget), count_of(round + 1, "round"));
  }
  difference.functions = times.changes();
}

Findings caveats(const std::vector<Configuration>& configurations,
                 const std::vector<FunctionChange>& functions) {
  Findings findings;
  const auto is_harness = [](const Configuration& each) { return each.harness != Harness::none; };
  if (std::ranges::any_of(configurations, is_harness)) {
    findings.push_back({FindingCode::fixed_time,
                        "A benchmark harness runs for a set time, so a faster build does more work "
                        "in it. Compare the functions' shares, not their times."});
  }
  Seconds all{};
  Seconds unnamed{};
  for (const FunctionChange& function : functions) {
    all += function.before + function.after;
    if (function.name.starts_with(explain::unnamed_code))
      unnamed += function.before + function.after;
  }
  if (unnamed > all / 10) {
    findings.push_back({FindingCode::no_symbols,
                        "Much of the time is in stripped code, so a function that has no time on "
                        "one side may only have no name there."});
  }
  return findings;
}

}  // namespace

Difference diff(const Options& options, Progress& progress, const std::string& first,
                const std::string& second) {
  engine::Engine engine(load_project(options), options.engine, progress);
  const engine::Context& context = engine.context;
  engine::require_workloads(context.project, Phase::eval);
  const choice::Catalog catalog(context.project, engine.toolchains);
  const std::vector ends = {end_named(first, catalog, context),
                            end_named(second, catalog, context)};
  const auto builds =
      map_to_vector(ends, [&](const Variant& end) { return engine.builds.build(end); });
  Difference difference{.variants = engine::records_with_facts(builds, context, engine.toolchains)};
  difference.variants.front().name = first;
  difference.variants.back().name = second;

  const fs::path folder = context.workspace.explain();
  make_empty_directory(folder);
  if (const auto obstacle = obstacle_to_perf(folder)) {
    difference.findings = {*obstacle};
    return difference;
  }
  auto entrants = map_to_vector(
      builds, [](const engine::Build& each) { return bench::Entrant{each.subject()}; });
  bench::assign_folders(entrants, folder);
  const auto configurations = engine::select(context, Phase::eval, builds.front()).configurations;
  compare_functions(context, configurations, entrants, difference);
  difference.findings = caveats(configurations, difference.functions);
  return difference;
}

}  // namespace pgokit::commands
