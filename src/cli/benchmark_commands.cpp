#include "bench/import.hpp"
#include "cli/command_line.hpp"
#include "pipeline/benchmarking.hpp"
#include "pipeline/commands_benchmark.hpp"
#include "store/run_database.hpp"
#include "support/collections.hpp"

namespace pgokit::cli {
namespace {

void add_bench(CommandLine& line) {
  const auto request = std::make_shared<pipeline::CommandsRequest>();
  CLI::App& bench =
      line.add("bench", "Compare the project's variants, or any commands",
               {"pgo bench --budget 30s", "pgo bench 'gzip -c data' 'zstd -c data' --overlap",
                "pgo bench './linear {n}' './binary {n}' --sweep n=10,100,1000"},
               [=](const Arguments& arguments, Progress& progress) -> Reply {
                 const pipeline::Options& options = arguments.options;
                 return reply_with(request->commands.empty()
                                       ? pipeline::benchmark(pipeline::Session(options, progress))
                                       : pipeline::benchmark_commands(*request, options, progress),
                                   arguments);
               });
  line.add_timing_options(bench);
  auto* commands = bench.add_option("commands", request->commands, "The baseline, then the others");
  bench.option_defaults()->group("With commands");
  bench.add_option("--shell", request->shell, "Run each command through this shell");
  bench.add_option("--setup", request->setup, "Untimed, before each run");
  bench.add_option("--teardown", request->teardown, "Untimed, after each run");
  bench.add_option("--stdin", request->stdin_file, "A file for standard input");
  bench.add_option("--items", request->items, "For throughput: a number, or a file");
  bench.add_option("--matrix", request->matrix, "An axis, as NAME=a,b, used as {NAME}")
      ->allow_extra_args(false);
  bench.add_option("--sweep", request->sweep, "An axis of sizes, as NAME=10,100");
  add_duration(bench, "--timeout", request->timeout, "For each run (default 10m)");
  for (CLI::Option* option : bench.get_options()) {
    if (option->get_group() == "With commands") option->needs(commands);
  }
}

void add_report(CommandLine& line) {
  const auto ids = std::make_shared<std::vector<int64_t>>();
  CLI::App& report =
      line.add("report", "Show a stored run",
               {"pgo report --format markdown >> notes.md", "pgo report --output speed.html",
                "pgo report 3 --details"},
               [=](const Arguments& arguments, Progress&) {
                 const auto id = ids->empty() ? std::nullopt : std::optional(ids->front());
                 return reply_with(store::load_run(database_of(arguments), id), arguments);
               });
  line.add_report_options(report);
  report.add_option("run,--run", *ids, "Its number (default: the last)")->expected(1);
}

void add_history(CommandLine& line) {
  const auto ids = std::make_shared<std::vector<int64_t>>();
  CLI::App& history =
      line.add("history", "List past runs, or compare two", {"pgo history", "pgo history 3 7"},
               [=](const Arguments& arguments, Progress&) -> Reply {
                 if (ids->empty()) return reply_with_history(arguments);
                 const Run earlier = store::load_run(database_of(arguments), ids->front());
                 const Run later = store::load_run(database_of(arguments), ids->back());
                 Run comparison = bench::compare_runs(earlier, later);
                 for (const Run* run : {&earlier, &later})
                   append(comparison.private_words, run->private_words);
                 return reply_with(std::move(comparison), arguments);
               });
  line.add_report_options(history);
  history.add_option("runs", *ids, "The earlier and the later run")->expected(2);
}

void add_import(CommandLine& line) {
  const auto files = std::make_shared<std::vector<fs::path>>();
  CLI::App& import = line.add(
      "import", "Store results of hyperfine, Google Benchmark or criterion",
      {"pgo import before.json after.json", "pgo import target/criterion"},
      [=](const Arguments& arguments, Progress& progress) -> Reply {
        return reply_with(pipeline::import_run(*files, arguments.options, progress), arguments);
      });
  line.add_report_options(import);
  import.add_option("files", *files, "The baseline, then the others")->required();
}

}  // namespace

void add_benchmark_commands(CommandLine& line) {
  add_bench(line);
  add_report(line);
  add_history(line);
  add_import(line);
}

}  // namespace pgokit::cli
