#include "builder/build_systems.hpp"

#include "support/collections.hpp"

namespace pgokit::builder {

const BuildSystems& build_systems() {
  static const BuildSystems systems = {&cmake_system(), &meson_system(), &cargo_system(),
                                       &autotools_system(), &command_system()};
  return systems;
}

std::vector<std::string> build_system_names() {
  return map_to_vector(build_systems(), &BuildSystem::name);
}

const BuildSystem& system_of(const BuildSettings& settings) {
  const auto* found = find_by(build_systems(), &BuildSystem::name, settings.system);
  return found == nullptr ? command_system() : **found;
}

const BuildSystem* default_system(const fs::path& top, bool has_command) {
  for (const BuildSystem* system : build_systems()) {
    if (has_command ? system->takes_command() : system->has_build_file(top)) return system;
  }
  return nullptr;
}

BuildSystems likely_systems(const fs::path& top) {
  BuildSystems systems;
  for (const Likelihood wanted : {Likelihood::in_use, Likelihood::offered, Likelihood::generic}) {
    for (const BuildSystem* system : build_systems()) {
      if (system->likelihood(top) == wanted && (wanted != Likelihood::generic || systems.empty()))
        systems.push_back(system);
    }
  }
  return systems;
}

}  // namespace pgokit::builder
