#include "bench/import.hpp"
#include "cli/command_line.hpp"
#include "commands/bench.hpp"
#include "commands/bench_commands.hpp"
#include "commands/report.hpp"
#include "store/run_database.hpp"
#include "support/collections.hpp"

namespace pgokit::cli {
namespace {

void add_bench(CommandLine& line) {
  const auto request = std::make_shared<commands::CommandsRequest>();
  CLI::App& bench = line.add(
      "bench",
      "Compare the speed of the project's builds, or of any commands\n"
      "With no COMMAND, it times the project's variants, built from the stored profile, and the "
      "verdict decides what pgo-build makes. Commands "
      "need no pgo.toml. Either way the result is stored as a run, for `pgo report`.",
      {"pgo bench --budget 30s", "pgo bench 'gzip -c data' 'zstd -c data' --overlap",
       "pgo bench './linear {n}' './binary {n}' --sweep n=10,100,1000"},
      [=](const Arguments& arguments, Progress& progress) -> Reply {
        const commands::Options& options = arguments.options;
        if (request->commands.empty())
          return reply_with(commands::bench_project(options, progress), arguments);
        return reply_with(commands::benchmark_commands(*request, options, progress), arguments);
      });
  line.add_timing_options(bench);
  auto* lines = bench
                    .add_option("COMMAND", request->commands,
                                "The baseline, then the others, each quoted as one word")
                    ->type_name("COMMAND");
  bench.option_defaults()->group("With commands");
  bench
      .add_option(
          "--shell", request->shell,
          "Run each command through this shell, such as sh, for pipes and the like (default none)")
      ->type_name("SHELL");
  bench.add_option("--setup", request->setup, "Run this before each run, untimed")
      ->type_name("COMMAND");
  bench.add_option("--teardown", request->teardown, "Run this after each run, untimed")
      ->type_name("COMMAND");
  bench.add_option("--stdin", request->stdin_file, "Give each run this file as standard input")
      ->type_name("FILE");
  bench
      .add_option("--items", request->items,
                  "Also show throughput: the number of items in a run, or a file whose bytes count")
      ->type_name("AMOUNT");
  bench
      .add_option("--matrix", request->matrix,
                  "Compare with each value in place of {NAME}; can be repeated")
      ->type_name("NAME=A,B")
      ->allow_extra_args(false);
  bench
      .add_option("--sweep", request->sweep,
                  "The same for sizes, and fit a fixed cost and a cost per item")
      ->type_name("NAME=1,10");
  add_duration(bench, "--timeout", request->timeout,
               "The longest that one run may take (default 10m)");
  for (CLI::Option* option : bench.get_options()) {
    if (option->get_group() == "With commands") option->needs(lines);
  }
}

void add_report(CommandLine& line) {
  const auto ids = std::make_shared<std::vector<int64_t>>();
  CLI::App& report =
      line.add("report",
               "Show a stored run again, in any format\n"
               "Nothing is measured. `pgo history` lists the runs and their numbers.",
               {"pgo report --format markdown >> notes.md", "pgo report --output speed.html",
                "pgo report 3 --details"},
               [=](const Arguments& arguments, Progress& progress) {
                 const auto id = ids->empty() ? std::nullopt : std::optional(ids->front());
                 return reply_with(commands::recall(arguments.options, id, progress), arguments);
               });
  line.add_report_options(report);
  report.add_option("RUN,--run", *ids, "The run's number (default the last)")
      ->type_name("RUN")
      ->expected(1);
}

void add_history(CommandLine& line) {
  const auto ids = std::make_shared<std::vector<int64_t>>();
  CLI::App& history = line.add(
      "history",
      "List past runs, or compare two\n"
      "Lists the latest runs with their numbers and verdicts. Given two numbers, it compares the "
      "times of those runs.",
      {"pgo history", "pgo history 3 7"}, [=](const Arguments& arguments, Progress&) -> Reply {
        if (ids->empty()) return reply_with_history(arguments);
        const Run earlier = store::load_run(database_of(arguments), ids->front());
        const Run later = store::load_run(database_of(arguments), ids->back());
        Run comparison = bench::compare_runs(earlier, later);
        for (const Run* run : {&earlier, &later})
          append(comparison.private_words, run->private_words);
        return reply_with(std::move(comparison), arguments);
      });
  line.add_report_options(history);
  history.add_option("RUN", *ids, "The numbers of the earlier and the later run")
      ->type_name("RUN")
      ->expected(2);
}

void add_import(CommandLine& line) {
  const auto files = std::make_shared<std::vector<fs::path>>();
  CLI::App& import = line.add(
      "import",
      "Store results of hyperfine, Google Benchmark or criterion\n"
      "Analyses another tool's timings as pgo does its own, and stores them as a run for `pgo "
      "report`.",
      {"pgo import before.json after.json", "pgo import target/criterion"},
      [=](const Arguments& arguments, Progress& progress) -> Reply {
        return reply_with(commands::import_run(*files, arguments.options, progress), arguments);
      });
  line.add_report_options(import);
  import
      .add_option("PATH", *files,
                  "A JSON file or criterion's folder: the baseline, then the others")
      ->type_name("PATH")
      ->required();
}

}  // namespace

void add_benchmark_commands(CommandLine& line) {
  add_bench(line);
  add_report(line);
  add_history(line);
  add_import(line);
}

}  // namespace pgokit::cli
