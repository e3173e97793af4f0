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
  auto [cc, cxx] = recipe.cc.empty() && recipe.cxx.empty() ? std::pair(build.cc, build.cxx)
                                                           : std::pair(recipe.cc, recipe.cxx);
  Command args = build.args;
  append(args, recipe.args);
  const std::string key = shell_line({cc, cxx, shell_line(args)});
  if (!found_.contains(key)) {
    const builder::BuildSystem& system = builder::system_of(build);
    const fs::path top = project_.source / build.subdir;
    if (cc.empty() && cxx.empty()) std::tie(cc, cxx) = system.chosen_compilers(top, args);
    toolchain::Compilers compilers = toolchain::find_compilers(cc, cxx);
    if (system.uses_rustc()) add_rustc(compilers, top);
    found_[key] = {compilers, toolchain::names_a_compiler(cc, cxx)
                                  ? std::nullopt
                                  : toolchain::find_own_compilers(compilers)};
  }
  return found_.at(key);
}

const toolchain::Compilers& Toolchains::compilers(const Recipe& recipe) const {
  const std::lock_guard lock(mutex_);
  return find(recipe).compilers;
}

const toolchain::Compilers& Toolchains::building(const Recipe& recipe) const {
  const std::lock_guard lock(mutex_);
  const Found& found = find(recipe);
  return found.own && !recipe.has_steps() && !recipe.instrument ? *found.own : found.compilers;
}

const toolchain::Toolchain& Toolchains::of(const Recipe& recipe) const {
  const std::lock_guard lock(mutex_);
  Found& found = find(recipe);
  if (!found.toolchain) found.toolchain = toolchain::make_toolchain(found.compilers);
  return *found.toolchain;
}

}  // namespace pgokit::engine
