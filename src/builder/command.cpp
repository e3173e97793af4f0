// Runs the user's own build command in a private copy of the source.
#include <array>

#include "builder/build_systems.hpp"
#include "builder/copy_builder.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::builder {
namespace {

// After `sh -c SCRIPT`, the first word becomes $0, and the script sees the others only if it asks.
void prepare_script_for(const Command& args, Command& command) {
  if (command.size() != 3 ||
      !has(std::array{"sh", "bash", "dash"}, fs::path(command[0]).filename()) ||
      !command[1].starts_with('-') || !command[1].ends_with('c'))
    return;
  const std::string script = replace_all(command[2], "${", "$");
  if (contains(script, "$0")) return;
  command.push_back(command[0]);
  if (args.empty() || contains(script, "$@") || contains(script, "$*") || contains(script, "$1"))
    return;
  throw UsageError(ErrorCode::bad_config,
                   "the build's script would ignore the 'args' " + shell_line(args),
                   R"(Write "$@" in 'command' where they belong. For ./configure and make, set )"
                   R"(system = "autotools" and remove 'command'.)");
}

class CommandBuilder final : public CopyBuilder {
 public:
  using CopyBuilder::CopyBuilder;

  void compile(BuildWatch& watch) const override {
    Command command = context().settings.command;
    prepare_script_for(context().settings.args, command);
    append(command, context().settings.args);
    append(command, context().settings.targets);
    run(watch, "building", command, copied_top_folder());
  }
};

class OwnCommand final : public BuildSystem {
 public:
  std::string name() const override { return "command"; }
  std::string title() const override { return "Make"; }
  std::vector<std::string> build_files() const override { return {}; }

  // The command may be CMake.
  bool chooses_compiler(const std::string& argument) const override {
    return cmake_system().chooses_compiler(argument);
  }

  // Beside another system, a Makefile is that one's output, or holds its maintainers' chores.
  Likelihood likelihood(const fs::path& top) const override {
    const auto is_there = [&](const char* file) { return fs::exists(top / file); };
    return std::ranges::any_of(std::array{"GNUmakefile", "makefile", "Makefile"}, is_there)
               ? Likelihood::generic
               : Likelihood::none;
  }

  Command usual_command() const override { return {"make"}; }

  // A script of the project's is found only in the build's copy.
  Values tools(const Project& project) const override {
    const Command& command = project.build.command;
    if (command.empty() || contains(command.front(), "/")) return {};
    return {{command.front(), command.front()}};
  }

  std::unique_ptr<Builder> builder(BuildContext context) const override {
    return std::make_unique<CommandBuilder>(std::move(context));
  }
};

}  // namespace

const BuildSystem& command_system() {
  static const OwnCommand system;
  return system;
}

}  // namespace pgokit::builder
