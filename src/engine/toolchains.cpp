#include "engine/toolchains.hpp"

#include "builder/build_systems.hpp"
#include "support/error.hpp"

namespace pgokit::engine {

Toolchains::Found& Toolchains::find(const Recipe& recipe) const {
  const BuildSettings& build = project_.build;
  if (build.system.empty()) {
    throw UsageError(ErrorCode::nothing_to_build,
                     project_.file.string() + " has only prebuilt variants",
                     "Compare them with `pgo bench`, or add a [build] table.");
  }
  const auto names = recipe.cc.empty() && recipe.cxx.empty() ? std::pair(build.cc, build.cxx)
                                                             : std::pair(recipe.cc, recipe.cxx);
  if (!found_.contains(names)) {
    toolchain::Compilers compilers = toolchain::find_compilers(names.first, names.second);
    if (builder::system_of(build).uses_rustc())
      add_rustc(compilers, project_.source / build.subdir);
    found_[names].compilers = std::move(compilers);
  }
  return found_.at(names);
}

const toolchain::Compilers& Toolchains::compilers(const Recipe& recipe) const {
  const std::lock_guard lock(mutex_);
  return find(recipe).compilers;
}

const toolchain::Toolchain& Toolchains::of(const Recipe& recipe) const {
  const std::lock_guard lock(mutex_);
  Found& found = find(recipe);
  if (!found.toolchain) found.toolchain = toolchain::make_toolchain(found.compilers);
  return *found.toolchain;
}

}  // namespace pgokit::engine
