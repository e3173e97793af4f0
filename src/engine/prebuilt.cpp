#include "engine/prebuilt.hpp"

#include <set>

#include "packages/packages.hpp"
#include "runner/libraries.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit::engine {
namespace {

// The folder that is to a prebuilt program what the build folder is to the project's own, so that
// one workload serves both: with program = "lib/libz.so", {build}/lib holds each one's library.
fs::path folder_like_a_build(const fs::path& program, const BuildSettings& build) {
  fs::path folder = program.parent_path();
  fs::path within = fs::path(build.program).lexically_normal().parent_path();
  for (; !within.empty(); within = within.parent_path(), folder = folder.parent_path()) {
    if (folder.filename() != within.filename()) return program.parent_path();
  }
  return folder;
}

// Installing the package would have put its libraries where the loader looks.
Environment library_path(const std::vector<fs::path>& libraries) {
  std::set<std::string> folders;
  for (const fs::path& library : libraries) folders.insert(library.parent_path());
  if (folders.empty()) return {};
  Command path(folders.begin(), folders.end());
  if (const std::string ours = environment_value("LD_LIBRARY_PATH"); !ours.empty())
    path.push_back(ours);
  return {{"LD_LIBRARY_PATH", join(path, ":")}};
}

}  // namespace

Build prebuilt(const Variant& variant, const Context& context) {
  const bool is_packaged = packages::is_package(variant.recipe.prebuilt);
  if (!is_packaged && !variant.recipe.program.empty()) {
    throw UsageError(ErrorCode::bad_config,
                     "[variant." + variant.name + "] has 'program', but " +
                         variant.recipe.prebuilt.string() + " is no package",
                     "Remove 'program', or give a .deb, .whl or .zip file, a tarball or a folder.");
  }
  const fs::path files =
      is_packaged ? packages::unpack(variant, context.workspace.origins(), context.progress)
                  : variant.recipe.prebuilt;
  const fs::path program =
      is_packaged ? packages::program_in(files, context.project, variant) : files;
  // A wheel's top folder is the one to import from.
  const bool is_top = program.empty() || variant.recipe.prebuilt.extension() == ".whl";
  Build build{
      variant.recipe,
      {.name = variant.name, .program = program, .is_own = true, .recipe = variant.recipe.digest()},
      is_top ? files : folder_like_a_build(program, context.project.build),
      runner::shared_libraries(files)};
  build.record_sizes();
  if (is_packaged) build.env = library_path(build.libraries);
  return build;
}

}  // namespace pgokit::engine
