#include "builder/meson.hpp"

#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::builder {

void MesonBuilder::configure() const {
  const auto& args = site().settings.args;
  Command command = {"meson", "setup", site().folder, top_folder()};
  // Meson refuses a build type that is given twice.
  if (!contains(join(args, " "), "buildtype")) command.emplace_back("--buildtype=release");
  append(command, args);
  run("configuring", command, site().project.root);
}

void MesonBuilder::compile() const {
  Command command = {"meson", "compile", "--jobs", std::to_string(site().jobs)};
  append(command, site().settings.targets);
  run("building", command, site().folder);
  remove_dead_ninja_outputs();
}

}  // namespace pgokit::builder
