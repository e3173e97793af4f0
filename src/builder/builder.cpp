#include "builder/builder.hpp"

#include "builder/cmake.hpp"
#include "builder/command.hpp"
#include "process/run.hpp"

namespace pgokit::builder {

void Builder::run(const std::string& what, const Command& command,
                  const fs::path& directory) const {
  process::require(
      {.command = command, .directory = directory, .env = site_.env, .output = site_.log},
      "build-failed", what + " the variant " + site_.folder.filename().string());
}

void Builder::remove_dead_ninja_outputs() const {
  if (!fs::exists(site_.folder / "build.ninja")) return;
  process::run({.command = {"ninja", "-t", "cleandead"}, .directory = site_.folder});
}

std::unique_ptr<Builder> make_builder(BuildSite site) {
  if (site.settings.system == "cmake") return std::make_unique<CMakeBuilder>(std::move(site));
  return std::make_unique<CommandBuilder>(std::move(site));
}

Values tools_of(const std::string& system) {
  if (system == "cmake") return {{"cmake", "cmake"}, {"ninja", "ninja-build"}};
  return {};
}

}  // namespace pgokit::builder
