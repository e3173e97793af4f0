#include "builder/cmake.hpp"

#include "support/collections.hpp"

namespace pgokit::builder {

void CMakeBuilder::configure() const {
  Command command = {
      "cmake", "-S", top_folder(), "-B", context().folder, "-DCMAKE_BUILD_TYPE=Release"};
  if (!names_generator(context().settings)) command.emplace_back("-GNinja");
  append(command, context().settings.args);
  run("configuring", command, context().project.root);
}

void CMakeBuilder::compile() const {
  Command command = {"cmake",
                     "--build",
                     context().folder,
                     "--config",
                     "Release",
                     "--parallel",
                     std::to_string(context().jobs)};
  for (const std::string& target : context().settings.targets)
    append(command, {"--target", target});
  run("building", command, context().project.root);
  remove_dead_ninja_outputs();
}

}  // namespace pgokit::builder
