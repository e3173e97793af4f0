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

  // The common options are taken by every command, so that a script can pass the same to each.
  CLI::App& add(const std::string& name, const std::string& help,
                const std::vector<std::string>& uses, Action action);
  void add_report_options(CLI::App& sub);
  void add_timing_options(CLI::App& sub);
  void add_threshold(CLI::App& sub);
  pipeline::Options& options() { return arguments_.options; }

 private:
  void settle_output();

  CLI::App app_;
  Arguments arguments_;
  std::map<std::string, Action> actions_;
};

void add_duration(CLI::App& app, const std::string& name, std::optional<Seconds>& target,
                  const std::string& help);

void add_loop_commands(CommandLine& line);
void add_training_commands(CommandLine& line);
void add_benchmark_commands(CommandLine& line);
void add_explaining_commands(CommandLine& line);
void add_profile_commands(CommandLine& line);

}  // namespace pgokit::cli
