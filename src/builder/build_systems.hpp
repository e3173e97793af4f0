// The build systems that there are, and which one a project has.
#pragma once

#include "builder/build_system.hpp"

namespace pgokit::builder {

using BuildSystems = std::vector<const BuildSystem*>;

// In the order of preference.
const BuildSystems& build_systems();
std::vector<std::string> build_system_names();

// Settings that name no system get the one that assumes nothing.
const BuildSystem& system_of(const BuildSettings& settings);

// For a [build] table that names none. Null if nothing fits.
const BuildSystem* default_system(const fs::path& top, bool has_command);

// Those to try on a project that has no pgo.toml, the likeliest first.
BuildSystems likely_systems(const fs::path& top);

// Each is defined in the file of its name.
const BuildSystem& cmake_system();
const BuildSystem& meson_system();
const BuildSystem& cargo_system();
const BuildSystem& autotools_system();
const BuildSystem& command_system();

}  // namespace pgokit::builder
