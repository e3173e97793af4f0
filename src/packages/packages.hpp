// Prebuilt variants that come as a .deb, a wheel or zip file, a tarball or a folder.
#pragma once
#include "model/project.hpp"
#include "support/progress.hpp"

namespace pgokit::packages {

bool is_package(const fs::path& path);

// The folder that holds its files. Nothing is installed, and none of its scripts run.
fs::path unpack(const Variant& variant, const fs::path& below, Progress& progress);

// The one that the variant names; or else the namesake of the project's program; or else the only
// program, or the only library. Empty where that is unclear and no workload uses {program}.
fs::path program_in(const fs::path& folder, const Project& project, const Variant& variant);

}  // namespace pgokit::packages
