#include "cli/main.hpp"

#include <iostream>

#include "bench/import.hpp"
#include "cli/arguments.hpp"
#include "cli/stderr_progress.hpp"
#include "pipeline/benchmarking.hpp"
#include "pipeline/doctor.hpp"
#include "pipeline/init.hpp"
#include "pipeline/inspect.hpp"
#include "pipeline/plan.hpp"
#include "pipeline/training.hpp"
#include "process/interrupt.hpp"
#include "report/commands.hpp"
#include "report/crossval_report.hpp"
#include "report/run_report.hpp"
#include "store/run_database.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"

namespace pgokit::cli {
namespace {

using pipeline::Session;

enum ExitStatus { done = 0, gate_said_no = 1, bad_usage = 2, failed = 3, signal_base = 128 };

constexpr int json_schema = 1;
constexpr int runs_listed = 50;

struct Reply {
  report::Output output;
  ExitStatus status = done;
};

Reply reply_with(const Run& run, const Arguments& arguments) {
  const verdict::Analysis analysis = verdict::analyse(run);
  const bool refused = arguments.gate && analysis.verdict != verdict::Verdict::ship;
  return {report::describe(analysis), refused ? gate_said_no : done};
}

Reply history(const Arguments& arguments, const fs::path& database) {
  const auto load = [&](int64_t id) { return store::load_run(database, id); };
  if (arguments.runs.empty())
    return {report::describe_history(map_to_vector(store::run_ids(database, runs_listed), load))};
  return reply_with(bench::compare_runs(load(arguments.runs.front()), load(arguments.runs.back())),
                    arguments);
}

Reply execute(const Arguments& arguments) {
  StderrProgress progress;
  const std::string& name = arguments.subcommand;
  const pipeline::Options& options = arguments.options;
  const store::Workspace workspace(options.root());

  if (name == "run") return reply_with(pipeline::run_loop(Session(options, progress)), arguments);
  if (name == "init") return {report::describe(pipeline::init(options, progress))};
  if (name == "train") return {report::describe(pipeline::train(Session(options, progress)))};
  if (name == "build") return {report::describe(pipeline::build(Session(options, progress)))};
  if (name == "plan")
    return {report::describe(pipeline::plan(Session(options, progress, Session::Access::read)))};
  if (name == "clean")
    return {report::describe_cleaning(workspace.clean(arguments.history_too, progress))};
  if (name == "history") return history(arguments, workspace.database());
  if (name == "import")
    return reply_with(pipeline::import_run(arguments.files, options, progress), arguments);
  if (name == "bench") {
    return reply_with(arguments.commands.commands.empty()
                          ? pipeline::benchmark(Session(options, progress))
                          : pipeline::benchmark_commands(arguments.commands, options, progress),
                      arguments);
  }
  if (name == "report") {
    const auto id = arguments.runs.empty() ? std::nullopt : std::optional(arguments.runs.front());
    return reply_with(store::load_run(workspace.database(), id), arguments);
  }
  if (name == "check") {
    const CheckResult result = pipeline::check(Session(options, progress));
    return {report::describe(result), result.is_fresh() ? done : gate_said_no};
  }
  if (name == "crossval") {
    const Session session(options, progress);
    const size_t builds = pipeline::count_crossval_builds(session, arguments.crossval);
    Reply reply;
    if (!arguments.crossval.dry_run)
      reply.output = report::describe(pipeline::crossval(session, arguments.crossval));
    reply.output.json["builds"] = builds;
    return reply;
  }
  if (name == "doctor") {
    const auto diagnoses = pipeline::diagnose(options);
    return {report::describe(diagnoses),
            std::ranges::all_of(diagnoses, &Diagnosis::ok) ? done : failed};
  }
  return {std::visit([](const auto& found) { return report::describe(found); },
                     pipeline::inspect(arguments.files))};
}

std::string render(report::Output output, const Arguments& arguments) {
  if (arguments.format == "markdown") return report::render_markdown(output.document);
  if (arguments.format == "terminal")
    return report::render_terminal(output.document, arguments.details);
  output.json["schema"] = json_schema;
  return json_text(output.json);
}

int run(const std::vector<std::string>& words) {
  const Arguments arguments = parse_arguments(words);
  if (arguments.subcommand.empty()) {
    std::cout << arguments.text;
    return done;
  }
  process::catch_interrupts();
  Reply reply = execute(arguments);
  process::throw_if_interrupted();
  const std::string text = render(std::move(reply.output), arguments);
  if (arguments.output.empty()) {
    write_all(Descriptor(::dup(STDOUT_FILENO)), text, "standard output");
  } else {
    write_file(arguments.output, text);
  }
  return reply.status;
}

}  // namespace

int main(const std::vector<std::string>& words) {
  // Taken from the words, since the error may be that they cannot be parsed.
  const bool as_json = has(words, "--json") || has(words, "--format=json") ||
                       !std::ranges::search(words, std::array{"--format", "json"}).empty();
  const auto fail = [&](const Error& error, int status) {
    std::cerr << "pgo: " << error.what() << "\n" << error.hint() << "\n";
    if (as_json) {
      std::cout << json_text(
          {{"schema", json_schema},
           {"error", {{"code", error.code()}, {"message", error.what()}, {"hint", error.hint()}}}});
    }
    return status;
  };
  try {
    return run(words);
  } catch (const UsageError& error) {
    return fail(error, bad_usage);
  } catch (const Error& error) {
    return fail(error, failed);
  } catch (const Interrupted& interrupt) {
    return fail({"interrupted", "interrupted", "Stored profiles and past runs are whole."},
                signal_base + interrupt.signal);
  } catch (const std::exception& error) {
    return fail(
        {"system-error", error.what(), "Check the path, its permissions and the free space."},
        failed);
  }
}

}  // namespace pgokit::cli
