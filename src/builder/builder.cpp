#include "builder/builder.hpp"

#include <algorithm>

#include "builder/autotools.hpp"
#include "builder/cargo.hpp"
#include "builder/cmake.hpp"
#include "builder/command.hpp"
#include "builder/meson.hpp"
#include "process/run.hpp"
#include "process/spawn.hpp"
#include "support/text.hpp"

namespace pgokit::builder {

void Builder::run(const std::string& what, const Command& command,
                  const fs::path& directory) const {
  process::require(
      {.command = command, .directory = directory, .env = context_.env, .output = context_.log},
      ErrorCode::build_failed, what + " the variant " + context_.variant);
}

void Builder::remove_dead_ninja_outputs() const {
  if (!fs::exists(context_.folder / "build.ninja")) return;
  process::run({.command = {"ninja", "-t", "cleandead"}, .directory = context_.folder});
}

// Ninja lists them, indented, between the lines "input: RULE" and "outputs:".
std::vector<fs::path> Builder::build_files() const {
  if (!configures_apart() || !fs::exists(context_.folder / "build.ninja")) return {};
  const std::string answer =
      process::ask({"ninja", "-t", "query", "build.ninja"}, context_.folder).value_or("");
  std::vector<fs::path> files;
  for (std::string_view line :
       split(std::string_view(answer).substr(0, answer.find("\n  outputs:")), "\n")) {
    if (!line.starts_with("    ")) continue;
    line.remove_prefix(line.find_first_not_of(" |"));
    files.push_back((context_.folder / line).lexically_normal());
  }
  return files;
}

// Ninja lists each output as "PATH: RULE".
bool Builder::is_unbounded() const {
  if (!configures_apart()) return false;
  const auto outputs = process::ask({"ninja", "-t", "targets", "all"}, context_.folder);
  return !outputs || std::ranges::any_of(split(*outputs, "\n"), [&](std::string_view line) {
    return !line.ends_with(": phony") &&
           !is_inside(context_.folder / line.substr(0, line.rfind(": ")), context_.folder);
  });
}

std::unique_ptr<Builder> make_builder(BuildContext context) {
  if (context.settings.system == "cmake") return std::make_unique<CMakeBuilder>(std::move(context));
  if (context.settings.system == "meson") return std::make_unique<MesonBuilder>(std::move(context));
  if (context.settings.system == "cargo") return std::make_unique<CargoBuilder>(std::move(context));
  if (context.settings.system == "autotools")
    return std::make_unique<AutotoolsBuilder>(std::move(context));
  return std::make_unique<CommandBuilder>(std::move(context));
}

Values tools_of(const Project& project) {
  const BuildSettings& build = project.build;
  const std::string& system = build.system;
  if (system == "autotools") {
    Values tools = autoreconf_tools(project.source / build.subdir);
    tools.emplace_back("make", "make");
    return tools;
  }
  if (system == "cmake" && contains(join(build.args, " "), "Unix Makefiles"))
    return {{"cmake", "cmake"}, {"make", "make"}};
  if (system == "cmake") return {{"cmake", "cmake"}, {"ninja", "ninja-build"}};
  if (system == "meson") return {{"meson", "meson"}, {"ninja", "ninja-build"}};
  if (system == "cargo") return {{"cargo", "cargo"}};
  // A script of the project's is found only in the build's copy.
  if (build.command.empty() || build.command.front().find('/') != std::string::npos) return {};
  return {{build.command.front(), build.command.front()}};
}

fs::path find_tool(const std::string& tool, const std::string& package) {
  if (const auto program = process::find_program(tool)) return *program;
  throw Failure(ErrorCode::no_tool, tool + " is not on PATH", "Debian: apt install " + package);
}

bool names_generator(const BuildSettings& build) {
  return std::ranges::any_of(build.args,
                             [](const std::string& word) { return word.starts_with("-G"); });
}

}  // namespace pgokit::builder
