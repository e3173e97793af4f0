#include "pipeline/init.hpp"

#include <fmt/core.h>

#include "builder/cargo.hpp"
#include "config/project_reader.hpp"
#include "executor/harness.hpp"
#include "executor/libraries.hpp"
#include "pipeline/building.hpp"
#include "process/run.hpp"
#include "process/supervisor.hpp"
#include "support/collections.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace pgokit::pipeline {
namespace {

struct Program {
  std::string name;  // as `program` spells it
  fs::path file;
  bool is_benchmark = false;
};

// TOML's strings and arrays of strings are JSON's.
std::string toml(const Json& value) {
  return replace_all(replace_all(json_text(value, -1), "\",\"", "\", \""), "\n", "");
}

BuildSettings detect_build(const fs::path& root) {
  BuildSettings build{.system = config::detect_build_system(root)};
  if (build.system == "cargo" && contains(read_file(root / "Cargo.toml"), "[workspace]"))
    build.args = {"--workspace"};
  if (!build.system.empty()) return build;
  build.system = "command";
  if (fs::exists(root / "configure")) {
    build.command = {"sh", "-c",
                     "{ test -f config.status || ./configure --disable-shared; } && make"};
  } else if (fs::exists(root / "configure.ac")) {
    build.command = {
        "sh", "-c",
        "{ test -f config.status || { autoreconf -i && ./configure --disable-shared; }; } && make"};
  } else if (fs::exists(root / "Makefile") || fs::exists(root / "makefile") ||
             fs::exists(root / "GNUmakefile")) {
    build.command = {"make"};
  } else {
    throw UsageError("no-build-system",
                     "found no CMake, Meson, Cargo, autotools or Make project in " + root.string(),
                     "Run pgo init in the folder that has the top build file.");
  }
  return build;
}

bool is_built_program(const fs::path& file, const fs::path& folder, const fs::path& source) {
  const fs::path relative = file.lexically_relative(folder);
  const auto is_internal = [](const fs::path& part) {
    return part == "CMakeFiles" || part == "meson-private" || part == ".libs";
  };
  return !fs::is_symlink(file) && ::access(file.c_str(), X_OK) == 0 &&
         std::ranges::none_of(relative, is_internal) && executor::shared_libraries(file).empty() &&
         is_elf(MappedFile(file).bytes()) &&
         !(fs::exists(source / relative) &&
           fs::last_write_time(file) < fs::last_write_time(source / relative));
}

std::vector<Program> cargo_programs(const fs::path& folder) {
  std::vector<Program> programs;
  for (const Json& artifact : builder::cargo_executables(folder)) {
    const bool is_bench = artifact["target"]["kind"][0] == "bench";
    if (!is_bench && artifact["profile"]["test"] == true) continue;
    programs.push_back({(is_bench ? "bench:" : "") + artifact["target"]["name"].get<std::string>(),
                        artifact["executable"].get<std::string>()});
  }
  return programs;
}

// The likeliest main program first.
std::vector<Program> find_programs(const Project& project, const fs::path& folder) {
  std::vector<Program> programs;
  if (project.build.system == "cargo") {
    programs = cargo_programs(folder);
  } else {
    for (const fs::path& file : files_below(folder)) {
      if (is_built_program(file, folder, project.source))
        programs.push_back({file.lexically_relative(folder), file});
    }
  }
  for (Program& program : programs)
    program.is_benchmark = executor::detect_harness(program.file) != Harness::none;
  std::ranges::sort(programs, {}, [&](const Program& program) {
    const bool is_aside = contains(program.name, "test") || contains(program.name, "example") ||
                          contains(program.name, "bench");
    return std::tuple(program.is_benchmark, is_aside,
                      !project.name.starts_with(program.file.filename().string()),
                      -static_cast<int64_t>(fs::file_size(program.file)));
  });
  return programs;
}

// Arguments with which the program exits 0. It is never run without any: it could do anything.
Command harmless_arguments(const fs::path& program, const fs::path& directory) {
  process::Supervisor supervisor;
  for (const char* option : {"--version", "--help", "-v", "-h"}) {
    const process::Request request{
        .invocations = {{.command = {program, option}, .directory = directory}},
        .timeout = Seconds(5)};
    if (supervisor.run(request).front().ended_with(0)) return {option};
  }
  return {};
}

std::string workloads_text(const std::vector<Program>& programs, const Project& project,
                           const fs::path& folder) {
  std::string text;
  for (const Program& program : programs) {
    const bool is_main = &program == &programs.front();
    // Cargo's programs have no fixed path, so only `program` can be named.
    if (!program.is_benchmark || (!is_main && project.build.system == "cargo")) continue;
    text += fmt::format(
        "\n# Each case of this benchmark is a configuration.\n[[workload]]\nname = {}\ncommand = "
        "{}\n",
        toml(replace_all(program.name, "/", "-")),
        toml(Command{is_main ? "{program}" : "{build}/" + program.name}));
  }
  const bool has_benchmarks = !text.empty();
  if (programs.front().is_benchmark) return text;

  Command command = {"{program}"};
  if (!has_benchmarks) append(command, harmless_arguments(programs.front().file, folder));
  const std::string workload =
      fmt::format("\n[[workload]]\nname = \"main\"\ncommand = {}", toml(command));
  return text +
         "\n# Make this what your users really run: the profile is only as good as the workload." +
         (has_benchmarks ? replace_all(workload, "\n", "\n# ") : workload) + R"(
# command = ["{program}", "--mode", "{mode}", "{input}"]
# matrix = { mode = ["fast", "small"] }   # each cell is trained on and timed
# train = { input = "data/train.txt" }
# eval = { input = "data/held-out.txt" }  # different from the training input
# overlap = true                          # if runs share no file or port: faster and more precise
)";
}

std::string config_text(const Project& project, const std::vector<Program>& programs,
                        const fs::path& folder) {
  const BuildSettings& build = project.build;
  std::string text =
      fmt::format("name = {}\n\n[build]\nsystem = {}\n", toml(project.name), toml(build.system));
  if (!build.command.empty()) text += "command = " + toml(build.command) + "\n";
  if (has(build.args, "--workspace")) text += "args = [\"--workspace\"]\n";
  if (programs.front().name.starts_with("bench:"))
    text += "targets = " + toml(Command{programs.front().name}) + "\n";
  text += "program = " + toml(programs.front().name) + "\n";
  if (programs.size() > 1) {
    auto others =
        map_to_vector(programs, [](const Program& program) { return toml(program.name); });
    others.erase(others.begin());
    text += "# Also built: " + some_of(others, 8) + "\n";
  }
  return text + workloads_text(programs, project, folder);
}

// Gives the build's folder.
fs::path build_everything(const Options& options, const Project& project, Progress& progress) {
  const auto build = [&](const Project& which) {
    return build_variant(Session(options, which, progress), release_variant).folder;
  };
  if (project.build.system != "cargo") return build(project);
  Project with_benches = project;
  append(with_benches.build.args, {"--bins", "--benches"});
  try {
    return build(with_benches);
  } catch (const Failure& failure) {
    if (failure.code() != "build-failed") throw;
    // Many need a nightly compiler.
    progress.note("That failed, so trying without the benches");
    return build(project);
  }
}

}  // namespace

InitResult init(const Options& options, Progress& progress) {
  if (fs::exists(options.config)) {
    throw UsageError("config-exists", options.config.string() + " already exists",
                     "Edit it, or remove it first.");
  }
  const fs::path root = options.root();
  Project project{.name = root.filename(),
                  .file = root / options.config.filename(),
                  .root = root,
                  .source = root,
                  .profiles = root / "profiles",
                  .build = detect_build(root)};
  const fs::path folder = build_everything(options, project, progress);

  std::vector<Program> programs = find_programs(project, folder);
  if (programs.empty()) {
    throw Failure(
        "no-program", "the build made no program to train",
        "Write pgo.toml by hand: for a library, name it as `program`, and let a workload load it.");
  }
  // With Cargo only one program can be named, and a benchmark is the better workload.
  const auto benchmark = std::ranges::find(programs, true, &Program::is_benchmark);
  if (project.build.system == "cargo" && benchmark != programs.end())
    std::iter_swap(programs.begin(), benchmark);
  write_atomically(project.file, config_text(project, programs, folder));
  return {project.file, project.build.system, map_to_vector(programs, &Program::name)};
}

}  // namespace pgokit::pipeline
