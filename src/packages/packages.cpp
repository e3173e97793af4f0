#include "packages/packages.hpp"

#include <fmt/core.h>

#include "process/run.hpp"
#include "runner/libraries.hpp"
#include "support/collections.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"

namespace pgokit::packages {
namespace {

// Empty for a file that is no archive.
Command unpacking_command(const fs::path& archive, const fs::path& folder) {
  const std::string extension = archive.extension();
  if (extension == ".deb") return {"dpkg-deb", "--extract", archive, folder};
  if (extension == ".whl" || extension == ".zip") return {"unzip", "-qo", archive, "-d", folder};
  if (has(Command{".tar", ".tgz", ".txz", ".tbz2"}, extension) ||
      archive.stem().extension() == ".tar") {
    return {"tar",    "--extract", "--no-same-owner", "--no-same-permissions",
            "--file", archive,     "--directory",     folder};
  }
  return {};
}

bool uses_program(const std::shared_ptr<const Workload>& workload) {
  Command words = workload->command;
  append(words, workload->setup);
  if (workload->server) append(words, workload->server->command);
  for (const auto& [name, value] : workload->env) words.push_back(value);
  return contains(join(words, " "), "{program}");
}

// A file that several links lead to is there once, under its shortest name.
std::vector<fs::path> without_aliases(std::vector<fs::path> files) {
  std::ranges::sort(files, {},
                    [](const fs::path& file) { return std::pair(file.native().size(), file); });
  std::map<fs::path, fs::path> names;
  for (const fs::path& file : files) names.emplace(fs::canonical(file), file);
  return map_to_vector(names, [](const auto& each) { return each.second; });
}

}  // namespace

bool is_package(const fs::path& path) {
  return fs::is_directory(path) || !unpacking_command(path, {}).empty();
}

fs::path unpack(const Variant& variant, const fs::path& below, Progress& progress) {
  if (fs::is_directory(variant.recipe.prebuilt)) return fs::canonical(variant.recipe.prebuilt);
  const fs::path home = below / ("package-" + variant.name);
  fs::path folder = home / digest_of_path(variant.recipe.prebuilt);
  if (fs::exists(folder)) return folder;
  progress.stage(Stage::unpacking, variant.name);
  make_empty_directory(home);
  const fs::path draft = home / "draft";
  fs::create_directory(draft);
  process::require(
      {.command = unpacking_command(variant.recipe.prebuilt, draft), .output = home / "log"},
      ErrorCode::unpack_failed, "unpacking " + variant.recipe.prebuilt.string());
  // Zip files often keep no modes.
  for (const fs::path& file : files_below(draft)) {
    if (!fs::is_symlink(file) && is_elf_file(file))
      fs::permissions(file, fs::perms::owner_exec, fs::perm_options::add);
  }
  fs::rename(draft, folder);
  return folder;
}

fs::path program_in(const fs::path& folder, const Project& project, const Variant& variant) {
  const std::string wanted = fs::path(project.build.program).filename();
  const std::vector<fs::path> libraries = runner::shared_libraries(folder);
  std::vector<fs::path> named;
  std::vector<fs::path> programs;
  for (const fs::path& file : files_below(folder)) {
    // A link out of the package leads to whatever this machine has installed.
    if (!is_inside(fs::canonical(file), folder)) continue;
    const std::string name = file.filename();
    if (!variant.recipe.program.empty() &&
        file == (folder / variant.recipe.program).lexically_normal())
      return file;
    const bool is_library = has(libraries, file);
    if (!is_library && ::access(file.c_str(), X_OK) != 0) continue;
    if (name == wanted || (is_library && name.starts_with(wanted + "."))) named.push_back(file);
    if (!is_library && is_elf_file(file)) programs.push_back(file);
  }
  const std::vector<fs::path> candidates = without_aliases(!named.empty()      ? named
                                                           : !programs.empty() ? programs
                                                                               : libraries);
  if (variant.recipe.program.empty()) {
    if (candidates.size() == 1) return candidates.front();
    if (std::ranges::none_of(project.workloads, uses_program)) return {};
  }
  const auto within = [&](const fs::path& file) {
    return file.lexically_relative(folder).string();
  };
  throw UsageError(
      ErrorCode::no_program,
      variant.recipe.program.empty()
          ? "it is not clear which file of " + variant.recipe.prebuilt.string() + " is the program"
          : fmt::format("{} has no file {}", variant.recipe.prebuilt.string(),
                        variant.recipe.program),
      fmt::format("Set 'program' in [variant.{}] to its path within the package. {}", variant.name,
                  candidates.empty()
                      ? "The package has no binary."
                      : suggest(variant.recipe.program, map_to_vector(candidates, within))));
}

}  // namespace pgokit::packages
