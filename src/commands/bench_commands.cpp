#include "commands/bench_commands.hpp"

#include <fmt/core.h>

#include <set>

#include "bench/import.hpp"
#include "commands/new_run.hpp"
#include "config/matrix.hpp"
#include "config/placeholders.hpp"
#include "config/project_reader.hpp"
#include "engine/engine.hpp"
#include "process/spawn.hpp"
#include "store/run_database.hpp"
#include "store/workspace.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace pgokit::commands {
namespace {

Project project_here(const Options& options) {
  Project project{.root = options.root(), .source = options.root()};
  // Commands belong to no project, but go to its cluster.
  if (options.engine.executor == engine::ExecutorKind::slurm && fs::exists(options.config))
    project.slurm = config::load_project(options.config).slurm;
  return overridden(project, options);
}

Axis parse_axis(const std::string& text, bool numeric) {
  const size_t equals = std::min(text.find('='), text.size());
  Axis axis{text.substr(0, equals), {}};
  std::set<std::string_view> seen;
  bool valid = config::is_placeholder_name(axis.name);
  for (const std::string_view value :
       split(std::string_view(text).substr(std::min(equals + 1, text.size())), ",")) {
    valid = valid && seen.insert(value).second && (!numeric || parse_number(value));
    axis.values.emplace_back(value);
  }
  if (!valid || axis.values.size() < (numeric ? 2 : 1)) {
    throw UsageError(ErrorCode::bad_usage, "cannot read the axis '" + text + "'",
                     "Write a name and different values, such as n=10,100,1000. A sweep takes two "
                     "or more numbers.");
  }
  return axis;
}

Command command_of(const std::string& line, const CommandsRequest& request) {
  if (line.empty() || request.shell.empty()) return split_command(line);
  Command command = split_command(request.shell);
  append(command, {"-c", line});
  return command;
}

std::shared_ptr<const Workload> workload_of(const CommandsRequest& request) {
  auto workload = std::make_shared<Workload>();
  workload->name = "command";
  workload->directory = fs::current_path();
  workload->origin = "the command line";
  if (!request.setup.empty()) workload->setup = command_of(request.setup, request);
  if (!request.teardown.empty()) workload->teardown = command_of(request.teardown, request);
  workload->stdin_file = request.stdin_file;
  workload->items = request.items;
  workload->timeout = request.timeout.value_or(workload->timeout);
  for (const std::string& axis : request.matrix)
    workload->matrix.push_back(parse_axis(axis, false));
  if (!request.sweep.empty()) {
    workload->sweep = workload->matrix.emplace_back(parse_axis(request.sweep, true)).name;
  }
  const std::string all_text = join(request.commands, " ") + request.setup + request.stdin_file;
  for (const Axis& axis : workload->matrix) {
    if (find_by(workload->matrix, &Axis::name, axis.name) != &axis) {
      throw UsageError(ErrorCode::bad_usage, fmt::format("the axis '{}' is given twice", axis.name),
                       "Give all its values at once, such as n=10,100.");
    }
    if (contains(all_text, "{" + axis.name + "}")) continue;
    throw UsageError(ErrorCode::bad_usage, fmt::format("no command uses the axis '{}'", axis.name),
                     fmt::format("Write {{{}}} where its value goes.", axis.name));
  }
  if (!config::can_list_in_full(*workload, Phase::eval)) {
    throw UsageError(
        ErrorCode::bad_usage,
        fmt::format("the matrix has more than the limit of {} cells", limit::configurations),
        "Give fewer values.");
  }
  return workload;
}

}  // namespace

Run benchmark_commands(const CommandsRequest& request, const Options& options, Progress& progress) {
  const auto configurations = config::select(
      config::configurations_of(workload_of(request), Phase::eval), options.engine.only);
  engine::Engine engine(project_here(options), options.engine, progress);
  Run run = new_run(engine.project(), options, RunKind::commands);
  std::vector<bench::Entrant> entrants;
  for (const std::string& line : request.commands) {
    const Command command = command_of(line, request);
    const bool is_repeat = find_by(run.variants, &VariantRecord::name, line) != nullptr;
    VariantRecord variant{.name =
                              is_repeat ? fmt::format("{} ({})", line, entrants.size() + 1) : line};
    if (const auto program = process::find_program(command.front())) {
      variant.program = program->lexically_normal();
      variant.bytes = static_cast<int64_t>(fs::file_size(*program));
    }
    entrants.push_back({{.name = variant.name, .command = command}});
    run.variants.push_back(std::move(variant));
  }

  bench::Schedule schedule = engine::schedule_of(engine.context);
  schedule.rules.compare_outputs = false;
  engine.measurer.measure_into(run, entrants, engine::all_against_all(configurations, entrants),
                               schedule);
  store::save_run(engine.context.workspace.database(), run);
  return run;
}

Run import_run(const std::vector<fs::path>& files, const Options& options, Progress& progress) {
  Run imported = bench::import_results(files);
  const store::Workspace workspace(options.root());
  const Descriptor lock = workspace.lock(progress);
  Run run = new_run(project_here(options), options, RunKind::imported);
  run.commit.clear();  // the results are of whatever was measured then
  run.variants = std::move(imported.variants);
  run.measurements = std::move(imported.measurements);
  run.findings = std::move(imported.findings);
  store::save_run(workspace.database(), run);
  return run;
}

}  // namespace pgokit::commands
