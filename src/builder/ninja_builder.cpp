#include "builder/ninja_builder.hpp"

#include <algorithm>

#include "process/run.hpp"
#include "support/text.hpp"

namespace pgokit::builder {

void NinjaBuilder::remove_dead_outputs() const {
  if (!fs::exists(context().folder / "build.ninja")) return;
  process::run({.command = {"ninja", "-t", "cleandead"}, .directory = context().folder});
}

// Ninja lists them, indented, between the lines "input: RULE" and "outputs:".
std::vector<fs::path> NinjaBuilder::build_files() const {
  if (!fs::exists(context().folder / "build.ninja")) return {};
  const std::string answer =
      process::ask({"ninja", "-t", "query", "build.ninja"}, context().folder).value_or("");
  std::vector<fs::path> files;
  for (std::string_view line :
       split(std::string_view(answer).substr(0, answer.find("\n  outputs:")), "\n")) {
    if (!line.starts_with("    ")) continue;
    line.remove_prefix(line.find_first_not_of(" |"));
    files.push_back((context().folder / line).lexically_normal());
  }
  return files;
}

// Ninja lists each output as "PATH: RULE".
bool NinjaBuilder::is_unbounded() const {
  const auto outputs = process::ask({"ninja", "-t", "targets", "all"}, context().folder);
  return !outputs || std::ranges::any_of(split(*outputs, "\n"), [&](std::string_view line) {
    return !line.ends_with(": phony") &&
           !is_inside(context().folder / line.substr(0, line.rfind(": ")), context().folder);
  });
}

}  // namespace pgokit::builder
