#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <random>

#include "bench/machine.hpp"
#include "report/formats.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit::cli {
namespace {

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

const std::vector<std::string>& formats_of(const std::string& command) {
  if (has(std::array{"run", "bench", "report", "import", "history"}, command))
    return report::run_formats;
  return has(std::array{"crossval", "bisect", "diff"}, command) ? report::page_formats
                                                                : report::text_formats;
}

std::string examples(const std::vector<std::string>& lines) {
  return "Examples:\n  " + join(lines, "\n  ") + "\n";
}

}  // namespace

void add_duration(CLI::App& app, const std::string& name, std::optional<Seconds>& target,
                  const std::string& help) {
  const auto read = [name, &target](const std::string& text) {
    target = parse_duration(text);
    if (!target)
      throw CLI::ValidationError(name, "'" + text + "' is not a time such as 500ms, 30s or 2m");
  };
  app.add_option_function<std::string>(name, read, help)->type_name("TIME");
}

CommandLine::CommandLine()
    : app_(
          "pgokit builds the fastest binary it can with profile-guided optimisation,\n"
          "and gives you the evidence to ship it.",
          "pgo") {
  app_.set_version_flag("--version", "pgokit " PGOKIT_VERSION);
  app_.require_subcommand(0, 1);
  app_.footer(examples({"pgo run                      # train, build, compare and report",
                        "pgo bench 'old data' 'new data' --overlap",
                        "pgo report --format markdown --output speed.md", "pgo COMMAND --help"}) +
              "\nExit status: 0 done, 1 a gate said no, 2 bad usage or configuration,\n"
              "3 a build, workload or check failed.");
  add_loop_commands(*this);
  add_training_commands(*this);
  add_benchmark_commands(*this);
  add_explaining_commands(*this);
  add_profile_commands(*this);
}

std::optional<std::string> CommandLine::parse(std::vector<std::string> words) {
  words.front() = fs::path(words.front()).filename();
  options().command_line = shell_line(words);
  options().jobs = static_cast<int>(bench::usable_cores().size());
  options().seed = std::random_device()();
  if (words.front() == "pgo-train" || words.front() == "pgo-build") {
    words.front().erase(0, 4);
  } else {
    words.erase(words.begin());
  }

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
    return std::string(version.what()) + "\n";
  } catch (const CLI::Success&) {
    return app_.help();
  } catch (const CLI::ParseError& error) {
    throw UsageError("bad-usage", error.what(), "--help lists the options, with examples.");
  }
  if (app_.get_subcommands().empty()) {
    throw UsageError("bad-usage", "no command is given", "`pgo --help` lists the commands.");
  }
  settle_output();
  return std::nullopt;
}

// Before any work, which may take hours.
void CommandLine::settle_output() {
  const CLI::App& sub = *app_.get_subcommands().front();
  const fs::path& output = arguments_.output;
  std::string& format = arguments_.format;
  const bool is_named = sub.count("--format") > 0;
  if (arguments_.for_scripts && is_named && format != "json")
    throw UsageError("bad-usage", "--json contradicts --format " + format, "Give one of them.");
  if (!is_named) format = arguments_.for_scripts ? "json" : report::format_for(output);
  report::require_format(format, formats_of(command()), "pgo " + command());
  arguments_.makes_report = sub.get_option_no_throw("--keep-private") != nullptr;
  if (output.empty()) return;
  if (fs::is_directory(output) || !fs::is_directory(fs::absolute(output).parent_path())) {
    throw UsageError("bad-usage", "cannot write the result to " + output.string(),
                     "Give --output a file in a folder that exists.");
  }
}

CLI::App& CommandLine::add(const std::string& name, const std::string& help,
                           const std::vector<std::string>& uses, Action action) {
  actions_[name] = std::move(action);
  CLI::App& sub = *app_.add_subcommand(name, help);
  sub.footer(examples(uses));
  sub.set_version_flag("--version", "pgokit " PGOKIT_VERSION)->group("");
  sub.option_defaults()->group("Common options");
  sub.add_option("--config", options().config, "The project's file (default ./pgo.toml)")
      ->type_name("FILE");
  sub.add_flag("--json", arguments_.for_scripts, "Print the result as JSON, for a script");
  sub.add_option("--format", arguments_.format, "How to print the result")
      ->check(CLI::IsMember(formats_of(name)));
  sub.add_option("-j,--jobs", options().jobs, "Cores for building and training")
      ->check(CLI::Range(1, 4096).description(""));
  sub.add_option("--variants", options().variants, "Only these variants, as a,b")
      ->delimiter(',')
      ->allow_extra_args(false);
  sub.add_option("--only", options().only, "Only the configurations that match")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  add_duration(sub, "--budget", options().budget, "Total measuring time");
  sub.add_option("--executor", options().executor, "Where to train and time (default local)")
      ->check(CLI::IsMember({"local", "slurm"}));
  sub.add_option("--seed", options().seed, "For the order of runs");
  sub.add_flag("--gate", arguments_.gate, "Exit 1 unless the verdict is ship");
  sub.option_defaults()->group("Options");
  return sub;
}

void CommandLine::add_report_options(CLI::App& sub) {
  sub.add_option("-o,--output", arguments_.output,
                 "Write to this file; .md, .html, .svg, .csv and .json name its format")
      ->type_name("FILE");
  sub.add_flag("--details", arguments_.details, "Also show distributions, costs and coverage");
  sub.add_flag("--keep-private", arguments_.keep_private,
               "Keep home paths, user and host names and environment values");
}

void CommandLine::add_timing_options(CLI::App& sub) {
  add_report_options(sub);
  sub.add_flag("--overlap", options().overlap, "Runs may overlap: they share no file or port");
  sub.add_option_function<int>(
         "--warmup", [&](int runs) { options().warmup = runs; },
         "Cold runs before the timed ones (default 1)")
      ->check(CLI::Range(0, 10'000).description(""));
  add_share(sub, "--min-effect", options().min_effect, 0.0001, 0.5,
            "The smallest change that matters (default 1%)");
}

void CommandLine::add_threshold(CLI::App& sub) {
  add_share(sub, "--threshold", options().threshold, 0, 1,
            "The share of the profile that must match (default 90%)");
}

}  // namespace pgokit::cli
