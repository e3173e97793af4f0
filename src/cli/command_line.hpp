// What all commands share. Each group of commands adds itself, with its options and its action.
#pragma once

#include <CLI/App.hpp>
#include <functional>

#include "cli/reply.hpp"
#include "support/progress.hpp"

namespace pgokit::cli {

class CommandLine {
 public:
  using Action = std::function<Reply(const Arguments&, Progress&)>;

  CommandLine();

  // `words` starts with the program's name: pgo, pgo-train or pgo-build. Gives the help or the
  // version, if that is all there is to do.
  std::optional<std::string> parse(std::vector<std::string> words);
  std::string command() const { return app_.get_subcommands().front()->get_name(); }
  Reply execute(Progress& progress) const { return actions_.at(command())(arguments_, progress); }
  const Arguments& arguments() const { return arguments_; }
  const CLI::App& definitions() const { return app_; }

  // The common options but --gate are taken by every command, so that a script can pass the same to
  // each. `help` is a line that sums the command up, and then a paragraph.
  CLI::App& add(const std::string& name, const std::string& help,
                const std::vector<std::string>& uses, Action action);
  void add_report_options(CLI::App& sub);
  void add_timing_options(CLI::App& sub);
  void add_threshold(CLI::App& sub);
  commands::Options& options() { return arguments_.options; }

 private:
  void put_command_first(std::vector<std::string>& words) const;
  [[noreturn]] void refuse(const CLI::ParseError& error) const;
  void settle_output();

  CLI::App app_;
  Arguments arguments_;
  std::map<std::string, Action> actions_;
};

void add_duration(CLI::App& app, const std::string& name, std::optional<Seconds>& target,
                  const std::string& help);

// Lets the option's value be only one of these.
void limit_to(CLI::Option* option, const std::vector<std::string>& choices);

void add_loop_commands(CommandLine& line);
void add_training_commands(CommandLine& line);
void add_benchmark_commands(CommandLine& line);
void add_explaining_commands(CommandLine& line);
void add_profile_commands(CommandLine& line);
void add_manual_command(CommandLine& line);

}  // namespace pgokit::cli
