#include "init/programs.hpp"

#include <unistd.h>

#include <set>

#include "builder/build_systems.hpp"
#include "runner/harness.hpp"
#include "runner/libraries.hpp"
#include "support/collections.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"

namespace pgokit::init {
namespace {

// Folders have names like "xz-utils", "rust-hexyl" and "lua5.4".
bool is_namesake(const Project& project, const std::string& program) {
  return project.name.starts_with(program) || has(split(project.name, "-_"), program);
}

void put_likeliest_first(std::vector<Program>& programs) {
  std::ranges::sort(programs, {}, [](const Program& program) {
    // Of equals, the one with the most code, or with the least need of options.
    const auto size = program.file.empty() ? 0 : static_cast<int64_t>(fs::file_size(program.file));
    return std::tuple(is_aside(program), program.is_benchmark, !program.is_namesake, -size,
                      program.args.size(), program.name.size(), program.name);
  });
}

bool is_built_program(const fs::path& file, const fs::path& folder, const fs::path& source) {
  const fs::path relative = file.lexically_relative(folder);
  // A `command` may run any other system.
  const auto any_system = [](const auto& test) {
    return std::ranges::any_of(builder::build_systems(), test);
  };
  const auto hides_it = [&](const builder::BuildSystem* system) {
    return has(relative, system->private_folder());
  };
  const auto runs_it = [&](const builder::BuildSystem* system) {
    return is_elf_file(system->real_program(file));
  };
  return !fs::is_symlink(file) && ::access(file.c_str(), X_OK) == 0 && !any_system(hides_it) &&
         runner::shared_libraries(file).empty() && any_system(runs_it) &&
         !(fs::exists(source / relative) &&
           fs::last_write_time(file) < fs::last_write_time(source / relative));
}

}  // namespace

// A project's own name may have any word in it.
bool is_aside(const Program& program) {
  const std::string& name = program.name;
  const std::string telling =
      program.is_namesake ? name.substr(0, name.find_last_of("/:") + 1) : name;
  return !program.is_benchmark &&
         std::ranges::any_of(
             std::array{"test", "example", "bench", "fuzz", "demo", "sample", "xtask"},
             [&](const char* word) { return contains(telling, word); });
}

std::vector<Program> built_programs(const Project& project, const fs::path& folder) {
  std::vector<Program> programs;
  for (const fs::path& file : files_below(folder)) {
    if (!is_built_program(file, folder, project.source)) continue;
    // Only our own way of configuring makes the program behind a script fit to run.
    const fs::path real = builder::system_of(project.build).real_program(file);
    programs.push_back({.name = file.lexically_relative(folder),
                        .file = real,
                        .is_benchmark = runner::detect_harness(real) != Harness::none,
                        .is_namesake = is_namesake(project, file.filename())});
  }
  put_likeliest_first(programs);
  // Some builds copy their programs into a folder for shipping.
  std::set<std::pair<fs::path, std::string>> seen;
  std::vector<Program> distinct;
  for (const Program& program : programs) {
    if (seen.emplace(program.file.filename(), digest_of_path(program.file)).second)
      distinct.push_back(program);
  }
  return distinct;
}

std::optional<std::vector<Program>> declared_programs(const Project& project) {
  const auto declared = builder::system_of(project.build).declared_programs(project);
  if (!declared) return std::nullopt;
  auto programs = map_to_vector(*declared, [&](const builder::DeclaredProgram& each) {
    return Program{.name = each.name,
                   .is_benchmark = each.is_benchmark,
                   .is_namesake = each.is_default.value_or(is_namesake(project, each.own_name)),
                   .args = each.args,
                   .needs_target = each.needs_target || declared->size() > 1};
  });
  put_likeliest_first(programs);
  return programs;
}

}  // namespace pgokit::init
