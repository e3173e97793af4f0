#include "cli/command_line.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <random>
#include <set>

#include "cli/help.hpp"
#include "report/formats.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/processor.hpp"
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
      throw CLI::ValidationError(
          name, fmt::format("'{}' is not a share from {:g}% to {:g}%, such as 2% or 0.02", text,
                            least * 100, most * 100));
  };
  app.add_option_function<std::string>(name, read, help)->type_name("SHARE");
}

const std::vector<std::string>& formats_of(const std::string& command) {
  if (has(std::array{"run", "bench", "report", "import", "history"}, command))
    return report::run_formats;
  return has(std::array{"crossval", "bisect", "diff"}, command) ? report::page_formats
                                                                : report::text_formats;
}

// Whether a common option makes any difference to a command.
bool bears_on(const std::string& option, const std::string& command) {
  static const std::map<std::string, std::vector<std::string>> only_for = {
      {"--jobs",
       {"init", "run", "build", "train", "merge", "bench", "diff", "bisect", "check", "crossval"}},
      {"--variants", {"run", "build", "plan", "train", "merge", "bench"}},
      {"--only", {"run", "plan", "train", "bench", "diff", "bisect", "crossval"}},
      {"--budget", {"run", "bench", "diff", "bisect", "crossval"}},
      {"--seed", {"run", "bench", "diff", "bisect", "crossval"}},
      {"--executor", {"run", "plan", "train", "merge", "bench", "bisect", "crossval"}},
      {"--resume", {"run", "train", "merge", "bench", "crossval"}},
      {"--gate", {"run", "bench", "report", "history", "import"}}};
  const auto entry = only_for.find(option);
  return entry == only_for.end() || has(entry->second, command);
}

[[noreturn]] void refuse_lack_of_command() {
  throw UsageError(ErrorCode::bad_usage, "no command is given",
                   "`pgo --help` lists the commands. In a new project, start with `pgo init`.");
}

[[noreturn]] void refuse_option(const std::string& word, const std::string& subject,
                                const std::vector<Synopsis>& commands) {
  std::set<std::string> known;
  for (const Synopsis& command : commands) {
    for (const Parameter& option : command.options) known.insert(option.flags.back());
  }
  const std::string name = word.substr(0, word.find('='));
  throw UsageError(ErrorCode::bad_usage, subject + " has no option '" + name + "'",
                   suggest(name, {known.begin(), known.end()}));
}

}  // namespace

void limit_to(CLI::Option* option, const std::vector<std::string>& choices) {
  option->type_name(join(choices, "|"))->each([option, choices](const std::string& value) {
    if (has(choices, value)) return;
    throw UsageError(ErrorCode::bad_usage, option->get_name() + " cannot be '" + value + "'",
                     suggest(value, choices));
  });
}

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
          "Profile-guided optimisation, with the evidence to ship it\n"
          "pgo trains an instrumented build of your project on the workloads in pgo.toml, searches "
          "for the fastest way to build with that profile, and times the builds on inputs that it "
          "did not train on. Start with `pgo init`, then `pgo run`. Results go to standard output, "
          "and progress to standard error.",
          "pgo") {
  app_.set_help_flag("-h,--help", "Show the help; after a command, that command's");
  app_.set_version_flag("--version", "pgokit " PGOKIT_VERSION, "Show the version");
  app_.require_subcommand(0, 1);
  app_.footer(
      "pgo init                       # write a pgo.toml for this project\n"
      "pgo run                        # train, build, compare and report\n"
      "pgo report --output speed.md   # the last run's report, as Markdown\n"
      "pgo bench 'gzip -c data' 'zstd -c data'");
  add_loop_commands(*this);
  add_training_commands(*this);
  add_benchmark_commands(*this);
  add_explaining_commands(*this);
  add_profile_commands(*this);
  add_manual_command(*this);
}

std::optional<std::string> CommandLine::parse(std::vector<std::string> words) {
  words.front() = fs::path(words.front()).filename();
  options().command_line = shell_line(words);
  options().engine.jobs = static_cast<int>(usable_cores().size());
  options().engine.seed = std::random_device()();
  if (words.front().starts_with("pgo-") && has(standalone_commands, words.front().substr(4))) {
    words.front().erase(0, 4);
  } else {
    words.erase(words.begin());
  }

  if (!words.empty() && words.front() == "help") words.front() = "--help";
  put_command_first(words);
  std::ranges::reverse(words);
  try {
    app_.parse(words);
  } catch (const CLI::CallForVersion& version) {
    return std::string(version.what()) + "\n";
  } catch (const CLI::Success&) {
    const auto commands = app_.get_subcommands();
    return help_of(synopsis_of(commands.empty() ? app_ : *commands.front()));
  } catch (const CLI::ParseError& error) {
    refuse(error);
  }
  if (app_.get_subcommands().empty()) refuse_lack_of_command();
  // Passing in silence would let anything through. `pgo check` is a gate by itself.
  if (arguments_.options.gate && !bears_on("--gate", command()) && command() != "check")
    refuse_gate("pgo " + command());
  settle_output();
  return std::nullopt;
}

// Options may also come before the command.
void CommandLine::put_command_first(std::vector<std::string>& words) const {
  const std::vector<const CLI::App*> commands = app_.get_subcommands({});
  const auto find_option = [&](const std::string& name) -> const CLI::Option* {
    for (const CLI::App* command : commands) {
      if (const CLI::Option* option = command->get_option_no_throw(name)) return option;
    }
    return nullptr;
  };
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (!word.starts_with('-')) {
      if (std::ranges::none_of(commands, [&](auto* each) { return each->get_name() == word; })) {
        throw UsageError(ErrorCode::bad_usage, "there is no command '" + word + "'",
                         suggest(word, map_to_vector(synopsis_of(app_).commands, &Synopsis::name)));
      }
      std::rotate(words.begin(), words.begin() + at, words.begin() + at + 1);
      return;
    }
    if (word == "--") continue;
    const std::string name = word.substr(0, word.starts_with("--") ? word.find('=') : 2);
    const CLI::Option* option = find_option(name);
    if (option == nullptr) {
      Synopsis program = synopsis_of(app_);
      program.commands.push_back({.options = program.options});
      refuse_option(word, "pgo", program.commands);
    }
    if (name == word && option->get_items_expected_max() > 0) ++at;
  }
}

void CommandLine::refuse(const CLI::ParseError& error) const {
  if (app_.get_subcommands().empty()) refuse_lack_of_command();
  const CLI::App& sub = *app_.get_subcommands().front();
  const Synopsis synopsis = synopsis_of(sub);
  // A mistyped option is the cause of whatever else went wrong.
  for (const std::string& word : app_.remaining(true)) {
    if (word.starts_with('-') && word != "--") refuse_option(word, "pgo " + command(), {synopsis});
  }
  throw UsageError(
      ErrorCode::bad_usage, error.what(),
      "Usage: " + usage_of(synopsis) + ". `pgo " + command() + " --help` has examples.");
}

// Before any work, which may take hours.
void CommandLine::settle_output() {
  const CLI::App& sub = *app_.get_subcommands().front();
  const fs::path& output = arguments_.output;
  std::string& format = arguments_.format;
  const bool is_named = sub.count("--format") > 0;
  if (arguments_.for_scripts && is_named && format != "json")
    throw UsageError(ErrorCode::bad_usage, "--json contradicts --format " + format,
                     "Give one of them.");
  if (!is_named) format = arguments_.for_scripts ? "json" : report::format_for(output);
  report::require_format(format, formats_of(command()), "pgo " + command());
  arguments_.makes_report = sub.get_option_no_throw("--keep-private") != nullptr;
  if (output.empty()) return;
  if (fs::is_directory(output) || !fs::is_directory(fs::absolute(output).parent_path())) {
    throw UsageError(ErrorCode::bad_usage, "cannot write the result to " + output.string(),
                     "Give --output a file in a folder that exists.");
  }
}

CLI::App& CommandLine::add(const std::string& name, const std::string& help,
                           const std::vector<std::string>& uses, Action action) {
  actions_[name] = std::move(action);
  CLI::App& sub = *app_.add_subcommand(name, help);
  sub.footer(join(uses, "\n"));
  sub.set_version_flag("--version", "pgokit " PGOKIT_VERSION)->group("");
  sub.option_defaults()->group("Common options");
  sub.add_option("--config", options().config, "The project's file (default ./pgo.toml)")
      ->type_name("FILE");
  sub.add_flag("--json", arguments_.for_scripts, "Print the result as JSON, for a script");
  limit_to(sub.add_option("--format", arguments_.format, "The result's form (default terminal)"),
           formats_of(name));
  sub.add_option("-j,--jobs", options().engine.jobs,
                 "Cores for building and training (default all)")
      ->type_name("N")
      ->check(CLI::Range(1, 4096).description(""));
  sub.add_option("--variants", options().variants,
                 "Only these builds: release, instrumented, pgo, lto, pgo-lto, cspgo-lto, bolt, "
                 "the search's winner or a [variant.NAME] of pgo.toml")
      ->type_name("NAME,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  sub.add_option("--only", options().engine.only,
                 "Only the workloads or configurations that match, such as 'encode/*'; can be "
                 "repeated. `pgo plan` lists their names")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  add_duration(sub, "--budget", options().budget, "Total measuring time, such as 30s or 2m");
  limit_to(sub.add_option_function<std::string>(
               "--executor",
               [this](const std::string& name) {
                 options().engine.executor =
                     name == "slurm" ? engine::ExecutorKind::slurm : engine::ExecutorKind::local;
               },
               "Where to train and time (default local)"),
           {"local", "slurm"});
  sub.add_option("--seed", options().engine.seed, "Fixes the order of timed runs (default random)")
      ->type_name("N");
  sub.add_flag("--resume", options().engine.resume,
               "Also keep an interrupted training's finished runs whose inputs cannot be checked");
  sub.add_flag("--gate", arguments_.options.gate,
               "Exit with status 1 unless the verdict is to ship what pgo-build makes");
  sub.set_help_flag("-h,--help", "Show this help");
  for (CLI::Option* option : sub.get_options()) {
    if (!bears_on(option->get_name(), name)) option->group(ignored_group);
  }
  sub.option_defaults()->group("Options");
  return sub;
}

void CommandLine::add_report_options(CLI::App& sub) {
  sub.add_option("-o,--output", arguments_.output,
                 "Write the result to this file, in the format that its extension names")
      ->type_name("FILE");
  sub.add_flag("--details", arguments_.details, "Also show distributions, costs and coverage");
  sub.add_flag("--keep-private", arguments_.keep_private,
               "Keep the home paths, user and host names and environment values that reports "
               "leave out");
}

void CommandLine::add_timing_options(CLI::App& sub) {
  add_report_options(sub);
  sub.add_flag("--overlap", options().engine.overlap,
               "Promise that runs share no file or port, so that they may be timed together, "
               "which is more precise");
  sub.add_option_function<int>(
         "--warmup", [&](int runs) { options().warmup = runs; },
         "Runs before those that count (default 1)")
      ->type_name("N")
      ->check(CLI::Range(0, 10'000).description(""));
  add_share(sub, "--min-effect", options().min_effect, 0.0001, 0.5,
            "The smallest change in speed that matters (default 1%)");
}

void CommandLine::add_threshold(CLI::App& sub) {
  add_share(sub, "--threshold", options().threshold, 0, 1,
            "How much of the profile must still match the source (default 90%)");
}

}  // namespace pgokit::cli
