#include "builder/ninja_builder.hpp"

#include <algorithm>

#include "process/run.hpp"
#include "support/text.hpp"

namespace pgokit::builder {

void NinjaBuilder::remove_dead_outputs() const {
  if (!fs::exists(context().folder / "build.ninja")) return;
  process::run({.command = {"ninja", "-t", "cleandead"}, .directory = context().folder});
}

// Ninja lists each output as "PATH: RULE". Other generators do not tell.
bool NinjaBuilder::is_unbounded() const {
  const auto outputs = process::ask({"ninja", "-t", "targets", "all"}, context().folder);
  return !outputs || std::ranges::any_of(split(*outputs, "\n"), [&](std::string_view line) {
    return !line.ends_with(": phony") &&
           !is_inside(context().folder / line.substr(0, line.rfind(": ")), context().folder);
  });
}

}  // namespace pgokit::builder
