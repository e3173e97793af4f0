#include "pipeline/session.hpp"

#include "config/project_reader.hpp"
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
      progress(command_progress) {
  std::vector<std::string> known(built_in_variants.begin(), built_in_variants.end());
  append(known, map_to_vector(project.variants, &VariantSettings::name));
  for (const std::string& name : options.variants) {
    if (!has(known, name)) {
      throw UsageError("unknown-variant", "there is no variant '" + name + "'",
                       suggest(name, known));
    }
  }
  if (access == Access::write) lock_ = workspace.lock(progress);
}

toolchain::Compilers compilers_for(const Project& project, const std::string& cc,
                                   const std::string& cxx) {
  toolchain::Compilers compilers = toolchain::find_compilers(cc, cxx);
  if (project.build.system == "cargo") add_rustc(compilers, project.source / project.build.subdir);
  return compilers;
}

const toolchain::Compilers& Session::compilers() const {
  if (project.build.system.empty()) {
    throw UsageError("nothing-to-build", project.file.string() + " has only prebuilt variants",
                     "Compare them with `pgo bench`, or add a [build] table.");
  }
  if (!compilers_) compilers_ = compilers_for(project, project.build.cc, project.build.cxx);
  return *compilers_;
}

const toolchain::Toolchain& Session::toolchain() const {
  if (!toolchain_) toolchain_ = toolchain::make_toolchain(compilers());
  return *toolchain_;
}

}  // namespace pgokit::pipeline
