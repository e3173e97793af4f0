#include "pipeline/session.hpp"

#include "config/project_reader.hpp"
#include "pipeline/recipes.hpp"
#include "support/cache.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit::pipeline {

Session::Session(const Options& command_options, Progress& command_progress, Access access)
    : Session(command_options, config::load_project(command_options.config), command_progress,
              access) {}

Session::Session(Options command_options, Project detected, Progress& command_progress,
                 Access access)
    : options(std::move(command_options)),
      project(std::move(detected)),
      workspace(project.root),
      profiles(project.profiles),
      progress(command_progress),
      scratch_(Cache(workspace.cache()).draft_name()) {
  for (const std::string& name : options.variants) {
    const std::vector<std::string> known = variant_names(project, profiles);
    if (!has(known, name)) {
      throw UsageError(ErrorCode::unknown_variant, "there is no variant '" + name + "'",
                       suggest(name, known));
    }
  }
  if (access == Access::write) lock_ = workspace.lock(progress);
}

Session::~Session() {
  try {
    if (lock_) Cache(workspace.cache()).trim(project.cache_bytes);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next command trims
  }
}

toolchain::Compilers compilers_for(const Project& project, const std::string& cc,
                                   const std::string& cxx) {
  toolchain::Compilers compilers = toolchain::find_compilers(cc, cxx);
  if (project.build.system == "cargo") add_rustc(compilers, project.source / project.build.subdir);
  return compilers;
}

const toolchain::Compilers& Session::compilers(const std::string& owner) const {
  if (project.build.system.empty()) {
    throw UsageError(ErrorCode::nothing_to_build, project.file.string() + " has only prebuilt variants",
                     "Compare them with `pgo bench`, or add a [build] table.");
  }
  const std::lock_guard lock(finding_);
  const auto* own = find_by(project.variants, &VariantSettings::name, owner);
  if (own != nullptr && own->cc.empty() && own->cxx.empty()) return compilers();
  if (!compilers_.contains(owner)) {
    compilers_[owner] = own == nullptr ? compilers_for(project, project.build.cc, project.build.cxx)
                                       : compilers_for(project, own->cc, own->cxx);
  }
  return compilers_.at(owner);
}

const toolchain::Toolchain& Session::toolchain(const std::string& owner) const {
  const std::lock_guard lock(finding_);
  auto& toolchain = toolchains_[owner];
  if (!toolchain) toolchain = toolchain::make_toolchain(compilers(owner));
  return *toolchain;
}

}  // namespace pgokit::pipeline
