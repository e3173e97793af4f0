#include "pipeline/timing.hpp"

#include <fmt/chrono.h>

#include "bench/machine.hpp"
#include "config/placeholders.hpp"
#include "config/project_reader.hpp"
#include "farm/campaign.hpp"
#include "farm/timing.hpp"
#include "process/run.hpp"
#include "store/private_words.hpp"
#include "store/workspace.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::pipeline {
namespace {

// `items` is a number, or a file whose bytes are the items. A sweep's axis is the default.
std::pair<double, std::string> count_items(const Project& project,
                                           const Configuration& configuration) {
  const Workload& workload = *configuration.workload;
  if (workload.items.empty() && workload.sweep.empty()) return {};
  const std::string items =
      config::expand(workload.items.empty() ? "{" + workload.sweep + "}" : workload.items,
                     runner::placeholder_values(project, configuration, {}));
  if (const auto number = parse_number(items)) return {*number, "items"};
  if (fs::is_regular_file(workload.directory / items))
    return {fs::file_size(workload.directory / items), "B"};
  throw UsageError(ErrorCode::bad_config,
                   workload.origin + ": 'items' is '" + items + "', neither a number nor a file",
                   "Give the number of items in a run, or the file whose bytes it works through.");
}

}  // namespace

Run begin_run(const Project& project, const Options& options, RunKind kind) {
  const Command describe = {"git",      "--no-optional-locks", "describe",
                            "--always", "--abbrev=12",         "--exclude=*"};
  std::string commit = process::ask(describe, project.source).value_or("");
  if (!commit.empty() &&
      !process::ask({"git", "--no-optional-locks", "diff", "--quiet", "HEAD"}, project.source)) {
    commit += "-dirty";
  }
  return {.kind = kind,
          .project = project.name,
          .started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
          .command = options.command_line,
          .seed = options.seed,
          .min_effect = schedule_of(project, options).rules.min_effect,
          .commit = commit,
          .private_words = store::private_words_of(project)};
}

std::vector<bench::Contest> all_against_all(const std::vector<Configuration>& configurations,
                                            const std::vector<bench::Entrant>& entrants) {
  const auto all = map_to_vector(entrants, [](const bench::Entrant& entrant) { return &entrant; });
  return map_to_vector(configurations,
                       [&](const Configuration& each) { return bench::Contest{each, all}; });
}

bench::Schedule schedule_of(const Project& project, const Options& options) {
  return {.budget = options.budget ? options.budget : project.bench.budget,
          .seed = options.seed,
          .rules = {.warmup = options.warmup.value_or(project.bench.warmup),
                    .min_effect = options.min_effect.value_or(project.bench.min_effect),
                    .overlap = options.overlap}};
}

bench::Measured measure(const Project& project, const Options& options,
                        const std::vector<bench::Contest>& contests,
                        const bench::Schedule& schedule, Progress& progress) {
  const fs::path farm = store::Workspace(project.root).farm();
  if (options.executor == "local") {
    farm::abandon_campaigns(farm, progress);
    return bench::measure(project, contests, schedule, progress);
  }
  Project placed = project;
  // Commands that are compared belong to no project, but go to its cluster.
  if (project.file.empty() && fs::exists(options.config))
    placed.slurm = config::load_project(options.config).slurm;
  return farm::measure(placed, contests, schedule, farm, progress);
}

void time_contests(const Project& project, const Options& options,
                   std::vector<bench::Entrant>& entrants,
                   const std::vector<bench::Contest>& contests, Progress& progress, Run& run) {
  const auto items = map_to_vector(contests, [&](const bench::Contest& each) {
    return count_items(project, each.configuration);
  });
  progress.stage(Stage::timing, count_of(entrants.size(), "variant") + " on " +
                 count_of(contests.size(), "configuration"));
  bench::assign_folders(entrants, store::Workspace(project.root).bench());
  run.machine = bench::describe_machine();
  bench::Schedule schedule = schedule_of(project, options);
  schedule.rules.compare_outputs = run.kind == RunKind::project;
  bench::Measured measured = measure(project, options, contests, schedule, progress);
  run.measurements = std::move(measured.measurements);
  if (!contests.empty()) run.machine = run.machine_of(run.measurements.front());
  append(run.findings, measured.findings);
  for (size_t index = 0; index < contests.size(); ++index) {
    std::tie(run.measurements[index].items, run.measurements[index].item_unit) = items[index];
  }
}

}  // namespace pgokit::pipeline
