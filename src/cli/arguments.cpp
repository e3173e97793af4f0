#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>
#include <random>

#include "bench/machine.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit::cli {
namespace {

void add_duration(CLI::App& app, const std::string& name, std::optional<Seconds>& target,
                  const std::string& help) {
  const auto read = [name, &target](const std::string& text) {
    target = parse_duration(text);
    if (!target)
      throw CLI::ValidationError(name, "'" + text + "' is not a time such as 500ms, 30s or 2m");
  };
  app.add_option_function<std::string>(name, read, help)->type_name("TIME");
}

// "2%" or 0.02.
void add_share(CLI::App& app, const std::string& name, std::optional<double>& target, double least,
               double most, const std::string& help) {
  const auto read = [name, least, most, &target](const std::string& text) {
    const bool is_percent = text.ends_with('%');
    const double number =
        parse_number(text.substr(0, text.size() - (is_percent ? 1 : 0))).value_or(-1);
    target = is_percent ? number / 100 : number;
    if (*target < least || *target > most)
      throw CLI::ValidationError(name,
                                 "'" + text + "' is not a share in range, such as 2% or 0.02");
  };
  app.add_option_function<std::string>(name, read, help)->type_name("SHARE");
}

class Parser {
 public:
  explicit Parser(Arguments& arguments) : arguments_(arguments), options_(arguments.options) {
    app_.set_version_flag("--version", "pgokit " PGOKIT_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(examples({"pgo run                      # train, build, compare and report",
                          "pgo bench 'old data' 'new data' --overlap",
                          "pgo report --format markdown --output speed.md", "pgo COMMAND --help"}) +
                "\nExit status: 0 done, 1 a gate said no, 2 bad usage or configuration,\n"
                "3 a build, workload or check failed.");
    add_loop_commands();
    add_benchmark_commands();
    add_profile_commands();
  }

  void parse(std::vector<std::string> words) {
    const auto subcommands = map_to_vector(app_.get_subcommands({}),
                                           [](const CLI::App* each) { return each->get_name(); });
    // Options may also come before the command.
    for (size_t at = 0; at < words.size(); ++at) {
      if (!words[at].starts_with('-')) {
        std::rotate(words.begin(), words.begin() + at, words.begin() + at + 1);
        break;
      }
      const CLI::Option* option = app_.get_subcommand("run")->get_option_no_throw(words[at]);
      if (option != nullptr && option->get_items_expected_max() > 0) ++at;
    }
    if (!words.empty() && !words.front().starts_with('-') && !has(subcommands, words.front())) {
      throw UsageError("bad-usage", "there is no command '" + words.front() + "'",
                       suggest(words.front(), subcommands));
    }
    std::ranges::reverse(words);
    try {
      app_.parse(words);
    } catch (const CLI::CallForVersion& version) {
      arguments_.text = std::string(version.what()) + "\n";
      return;
    } catch (const CLI::Success&) {
      arguments_.text = app_.help();
      return;
    } catch (const CLI::ParseError& error) {
      throw UsageError("bad-usage", error.what(), "--help lists the options, with examples.");
    }
    if (app_.get_subcommands().empty()) {
      throw UsageError("bad-usage", "no command is given", "`pgo --help` lists the commands.");
    }
    arguments_.subcommand = app_.get_subcommands().front()->get_name();
  }

 private:
  static std::string examples(const std::vector<std::string>& lines) {
    return "Examples:\n  " + join(lines, "\n  ") + "\n";
  }

  // The common options are taken by every command, so that a script can pass the same to each.
  CLI::App& command(const std::string& name, const std::string& help,
                    const std::vector<std::string>& uses) {
    CLI::App& sub = *app_.add_subcommand(name, help);
    sub.footer(examples(uses));
    sub.set_version_flag("--version", "pgokit " PGOKIT_VERSION)->group("");
    sub.option_defaults()->group("Common options");
    sub.add_option("--config", options_.config, "The project's file (default ./pgo.toml)")
        ->type_name("FILE");
    sub.add_flag_callback(
        "--json", [&] { arguments_.format = "json"; }, "Print the result as JSON");
    sub.add_option("--format", arguments_.format, "How to print the result")
        ->check(CLI::IsMember({"terminal", "markdown", "json"}));
    sub.add_option("-j,--jobs", options_.jobs, "Cores for building and training")
        ->check(CLI::Range(1, 4096).description(""));
    sub.add_option("--variants", options_.variants, "Only these variants, as a,b")
        ->delimiter(',')
        ->allow_extra_args(false);
    sub.add_option("--only", options_.only, "Only the configurations that match")
        ->type_name("GLOB")
        ->allow_extra_args(false);
    add_duration(sub, "--budget", options_.budget, "Total measuring time");
    sub.add_option("--seed", options_.seed, "For the order of runs");
    sub.add_flag("--gate", arguments_.gate, "Exit 1 unless the verdict is ship");
    sub.option_defaults()->group("Options");
    return sub;
  }

  void add_report_options(CLI::App& sub) {
    sub.add_option("-o,--output", arguments_.output, "Write the result to this file")
        ->type_name("FILE");
    sub.add_flag("--details", arguments_.details, "Also show distributions, costs and coverage");
  }

  void add_timing_options(CLI::App& sub) {
    add_report_options(sub);
    sub.add_flag("--overlap", options_.overlap, "Runs may overlap: they share no file or port");
    sub.add_option_function<int>(
           "--warmup", [&](int runs) { options_.warmup = runs; },
           "Cold runs before the timed ones (default 1)")
        ->check(CLI::Range(0, 10'000).description(""));
    add_share(sub, "--min-effect", options_.min_effect, 0.0001, 0.5,
              "The smallest change that matters (default 1%)");
  }

  void add_threshold(CLI::App& sub) {
    add_share(sub, "--threshold", options_.threshold, 0, 1,
              "The share of the profile that must match (default 90%)");
  }

  void add_loop_commands() {
    command("init", "Build the project to find its programs, and write a pgo.toml", {"pgo init"});
    CLI::App& run = command("run", "Train, search for the fastest recipe, compare and report",
                            {"pgo run", "pgo run --variants release,instrumented,pgo   # no search",
                             "pgo run --budget 2m --gate --json"});
    add_timing_options(run);
    add_duration(run, "--search-budget", options_.search_budget,
                 "For the search's builds and races (default 200s or more)");
    command("train", "Build the instrumented variant, run the workloads, store the profile",
            {"pgo-train", "pgo-train --only 'encode/*model=bpe*'"});
    add_threshold(command("build", "Build from the stored profile, and verify that it was applied",
                          {"pgo-build", "pgo-build --variants release,pgo --json"}));
    command("plan", "List the configurations, and what would be built and why",
            {"pgo plan --only 'encode/*'"});
    command("doctor", "Check the compiler and tools", {"pgo doctor"});
    command("clean", "Remove builds and logs; keep profiles and past runs",
            {"pgo clean", "pgo clean --history"})
        .add_flag("--history", arguments_.history_too, "Also remove past runs");
  }

  void add_benchmark_commands() {
    CLI::App& bench =
        command("bench", "Compare the project's variants, or any commands",
                {"pgo bench --budget 30s", "pgo bench 'gzip -c data' 'zstd -c data' --overlap",
                 "pgo bench './linear {n}' './binary {n}' --sweep n=10,100,1000"});
    add_timing_options(bench);
    pipeline::CommandsRequest& request = arguments_.commands;
    auto* commands =
        bench.add_option("commands", request.commands, "The baseline, then the others");
    bench.option_defaults()->group("With commands");
    bench.add_option("--shell", request.shell, "Run each command through this shell");
    bench.add_option("--setup", request.setup, "Untimed, before each run");
    bench.add_option("--teardown", request.teardown, "Untimed, after each run");
    bench.add_option("--stdin", request.stdin_file, "A file for standard input");
    bench.add_option("--items", request.items, "For throughput: a number, or a file");
    bench.add_option("--matrix", request.matrix, "An axis, as NAME=a,b, used as {NAME}")
        ->allow_extra_args(false);
    bench.add_option("--sweep", request.sweep, "An axis of sizes, as NAME=10,100");
    add_duration(bench, "--timeout", request.timeout, "For each run (default 10m)");
    for (CLI::Option* option : bench.get_options()) {
      if (option->get_group() == "With commands") option->needs(commands);
    }

    CLI::App& report =
        command("report", "Show a stored run",
                {"pgo report --format markdown --output speed.md", "pgo report 3 --details"});
    add_report_options(report);
    report.add_option("run,--run", arguments_.runs, "Its number (default: the last)")->expected(1);

    CLI::App& history =
        command("history", "List past runs, or compare two", {"pgo history", "pgo history 3 7"});
    add_report_options(history);
    history.add_option("runs", arguments_.runs, "The earlier and the later run")->expected(2);

    CLI::App& import =
        command("import", "Store results of hyperfine, Google Benchmark or criterion",
                {"pgo import before.json after.json", "pgo import target/criterion"});
    add_report_options(import);
    import.add_option("files", arguments_.files, "The baseline, then the others")->required();
  }

  void add_profile_commands() {
    add_threshold(command("check", "Is the stored profile still fresh? Exit 1 if not",
                          {"pgo check", "pgo check --threshold 95%"}));

    CLI::App& crossval =
        command("crossval", "What can a configuration that was not trained on expect?",
                {"pgo crossval --by model", "pgo crossval --mode leave-one-out --dry-run"});
    add_timing_options(crossval);
    pipeline::CrossvalRequest& request = arguments_.crossval;
    crossval.add_option("--by", request.by, "Group by this axis, or by workload")
        ->type_name("AXIS");
    const auto set_mode = [&](const std::string& mode) {
      request.train_on_one = mode != "leave-one-out";
      request.leave_one_out = mode != "train-on-one";
    };
    crossval
        .add_option_function<std::string>("--mode", set_mode, "Which builds to make (default both)")
        ->check(CLI::IsMember({"both", "train-on-one", "leave-one-out"}));
    crossval.add_flag("--dry-run", request.dry_run, "Only state the number of builds");

    command("inspect", "What is in a profile or binary; how two profiles differ",
            {"pgo inspect profiles", "pgo inspect old.profdata new.profdata",
             "pgo inspect /usr/bin/tool"})
        .add_option("files", arguments_.files, "One file, or two profiles")
        ->required()
        ->expected(1, 2);
  }

  CLI::App app_{
      "pgokit builds the fastest binary it can with profile-guided optimisation,\n"
      "and gives you the evidence to ship it.",
      "pgo"};
  Arguments& arguments_;
  pipeline::Options& options_;
};

}  // namespace

Arguments parse_arguments(std::vector<std::string> words) {
  words.front() = fs::path(words.front()).filename();
  Arguments arguments;
  arguments.options.command_line = shell_line(words);
  arguments.options.jobs = static_cast<int>(bench::usable_cores().size());
  arguments.options.seed = std::random_device()();
  if (words.front() == "pgo-train" || words.front() == "pgo-build") {
    words.front().erase(0, 4);
  } else {
    words.erase(words.begin());
  }
  Parser(arguments).parse(std::move(words));
  return arguments;
}

}  // namespace pgokit::cli
