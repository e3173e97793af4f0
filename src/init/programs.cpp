#include "init/programs.hpp"

#include <unistd.h>

#include <set>

#include "builder/autotools.hpp"
#include "process/run.hpp"
#include "runner/harness.hpp"
#include "runner/libraries.hpp"
#include "support/collections.hpp"
#include "support/digest.hpp"
#include "support/json.hpp"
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
  const auto is_internal = [](const fs::path& part) {
    return part == "CMakeFiles" || part == "meson-private" || part == ".libs";
  };
  return !fs::is_symlink(file) && ::access(file.c_str(), X_OK) == 0 &&
         std::ranges::none_of(relative, is_internal) && runner::shared_libraries(file).empty() &&
         is_elf_file(builder::behind_libtool_script(file)) &&
         !(fs::exists(source / relative) &&
           fs::last_write_time(file) < fs::last_write_time(source / relative));
}

// Nothing if Cargo cannot read the manifests, which a build then explains.
Json cargo_packages(const fs::path& top) {
  const std::string answer =
      process::ask({"cargo", "metadata", "--no-deps", "--quiet", "--format-version=1"}, top)
          .value_or("");
  for (const std::string_view line : split(answer, "\n")) {
    if (line.starts_with('{')) return Json::parse(line).at("packages");
  }
  return Json::array();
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
    // Only our own configure makes the program behind libtool's script fit to run.
    const fs::path real =
        project.build.system == "autotools" ? builder::behind_libtool_script(file) : file;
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

std::vector<Program> cargo_programs(const Project& project) {
  const auto selects_packages = [](const std::string& word) {
    return word.starts_with("-p") || word.starts_with("--package") || word == "--workspace";
  };
  std::vector<Program> programs;
  for (const Json& package : cargo_packages(project.source)) {
    const fs::path folder = package.at("manifest_path").get<fs::path>().parent_path();
    if (!is_inside(folder, project.source)) continue;
    const bool is_member = folder != project.source;
    const Json default_run = package.value("default_run", Json());
    for (const Json& target : package.at("targets")) {
      const std::string kind = target.at("kind").at(0);
      const std::string name = target.at("name");
      const fs::path main = target.at("src_path").get<fs::path>();
      // Other benches need a nightly compiler, or time themselves in ways that we cannot read.
      const bool is_criterion =
          kind == "bench" && fs::exists(main) && contains(read_file(main), "criterion");
      if (target.at("crate_types").at(0) != "bin" ||
          (kind != "bin" && kind != "example" && !is_criterion))
        continue;

      Program program{
          .name = kind == "bin" ? name : join({kind, name}, ":"),
          .is_benchmark = is_criterion,
          .is_namesake = default_run.is_null() ? is_namesake(project, name) : default_run == name};
      if (is_member && std::ranges::none_of(project.build.args, selects_packages))
        program.args = {"--workspace"};
      for (const std::string& feature : target.value("required-features", Command())) {
        const std::string owner = package.at("name");
        program.args.push_back("--features=" + (is_member && !contains(feature, "/")
                                                    ? join({owner, feature}, "/")
                                                    : feature));
      }
      programs.push_back(program);
    }
  }
  put_likeliest_first(programs);
  return programs;
}

}  // namespace pgokit::init
