#include "builder/build_system.hpp"

#include <algorithm>

#include "process/spawn.hpp"
#include "support/text.hpp"

namespace pgokit::builder {

bool BuildSystem::has_build_file(const fs::path& top) const {
  return std::ranges::any_of(
      build_files(), [&](const std::string& file) { return fs::is_regular_file(top / file); });
}

bool BuildSystem::can_build(const fs::path& top) const {
  return build_files().empty() || has_build_file(top);
}

Likelihood BuildSystem::likelihood(const fs::path& top) const {
  return has_build_file(top) ? Likelihood::offered : Likelihood::none;
}

BuildOptions BuildSystem::options_in_force(const BuildSettings& settings, const fs::path&) const {
  return {{"args", join(settings.args, " ")}};
}

Values BuildSystem::definitions_that_flip(const BuildOptions& options,
                                          const BuildOptions& opposites) {
  Values definitions;
  for (const auto& [name, value] : options) {
    if (opposites.contains(value))
      definitions.emplace_back(name, "-D" + name + "=" + opposites.at(value));
  }
  return definitions;
}

fs::path find_tool(const std::string& tool, const std::string& package) {
  if (const auto program = process::find_program(tool)) return *program;
  throw Failure(ErrorCode::no_tool, tool + " is not on PATH", "Debian: apt install " + package);
}

}  // namespace pgokit::builder
