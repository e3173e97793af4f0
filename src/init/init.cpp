#include "init/init.hpp"

#include <fmt/core.h>

#include "builder/build_systems.hpp"
#include "engine/engine.hpp"
#include "init/build_guesses.hpp"
#include "init/compiler_guess.hpp"
#include "init/config_text.hpp"
#include "recipe/names.hpp"
#include "runner/harness.hpp"
#include "runner/libraries.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::init {
namespace {

// Words in the names of the options that a project's programs hide behind.
const std::vector<std::string> program_words = {
    "program", "programs", "tool",       "tools",       "cli",   "app",      "apps",
    "exe",     "binaries", "executable", "executables", "utils", "utilities"};
const std::vector<std::string> stand_in_words = {"bench", "benchmark", "benchmarks", "example",
                                                 "examples"};

// A project that has been built.
struct Survey {
  Project project;
  fs::path folder;
  std::vector<Program> programs;  // the chosen one first
  std::string compiler_name;      // by which the build called one; empty if it compiled no C or C++
};

class Surveyor {
 public:
  Surveyor(const engine::Options& options, const InitChoices& choices, Progress& progress)
      : options_(options), choices_(choices), progress_(progress) {}

  Survey survey(Project project, const builder::BuildSystem& system) const {
    project.build.system = system.name();
    project.build.command = system.usual_command();
    for (const auto& [tool, package] : system.tools(project)) builder::find_tool(tool, package);
    const std::string guess = default_compiler(project);
    Survey found = guess.empty() ? look_for_programs(project) : survey_compilers(project, guess);
    if (found.programs.empty()) throw no_program(found);
    return found;
  }

 private:
  engine::Build build(const Project& project) const {
    return engine::Engine(project, options_, progress_).builds.build({release_variant, {}});
  }

  Survey look_for_programs(const Project& project) const {
    const auto declared = declared_programs(project);
    return declared ? survey_declared(project, *declared) : survey_with_options(project);
  }

  Survey survey_compilers(Project project, const std::string& guess) const {
    const auto with = [&](const std::string& compiler) {
      project.build.cc = compiler;
      return look_for_programs(project);
    };
    Survey found;
    try {
      found = with(guess);
    } catch (const Failure& failure) {
      const std::string other = promising_compiler(guess);
      if (failure.code() != ErrorCode::build_failed || other.empty()) throw;
      progress_.note(fmt::format("It does not build with {}, so trying {}", guess, other));
      found = with(other);
    }
    // A Makefile may name its own.
    if (const auto named = compiler_behind(found.compiler_name, project.build.cc))
      found = with(*named);
    return found;
  }

  // Moves the program that the user named, if any, to the front. Says whether it is there.
  bool choose_among(std::vector<Program>& programs) const {
    if (choices_.program.empty()) return true;
    auto chosen = std::ranges::find(programs, choices_.program, &Program::name);
    if (chosen == programs.end()) {
      chosen = std::ranges::find(programs, choices_.program, [](const Program& program) {
        return fs::path(program.name).filename().string();
      });
    }
    if (chosen == programs.end()) return false;
    std::rotate(programs.begin(), chosen, chosen + 1);
    return true;
  }

  void require_chosen(std::vector<Program>& programs) const {
    if (programs.empty() || choose_among(programs)) return;
    throw UsageError(ErrorCode::no_program, "the project has no program " + choices_.program,
                     suggest(choices_.program, map_to_vector(programs, &Program::name)));
  }

  Survey build_and_look(Project project) const {
    try {
      const engine::Build release = build(project);
      return {project, release.folder, built_programs(project, release.folder),
              release.compiler_name()};
    } catch (const Failure& failure) {
      const auto retry = builder::system_of(project.build).retry_after(failure, project.build);
      if (!retry) throw;
      progress_.note(retry->note);
      append(project.build.args, retry->args);
    }
    return build_and_look(project);
  }

  Survey survey_with_options(const Project& project) const {
    Survey found = build_and_look(project);
    const auto turn_on = [&](const std::vector<std::string>& words) {
      const Command switches = switches_for(words, found.project.build, found.folder);
      if (switches.empty()) return;
      progress_.note("Looking for more programs, with " + shell_line(switches));
      append(found.project.build.args, switches);
      found = build_and_look(found.project);
    };
    const auto lacks_program = [&] {
      return found.programs.empty() || !choose_among(found.programs);
    };
    const auto has_only_stand_ins = [&] {
      return is_aside(found.programs.front()) || found.programs.front().is_benchmark;
    };
    if (lacks_program() || (choices_.program.empty() && has_only_stand_ins()))
      turn_on(program_words);
    if (lacks_program()) turn_on(stand_in_words);
    require_chosen(found.programs);
    return found;
  }

  // Only the chosen one is built.
  Survey survey_declared(Project project, std::vector<Program> programs) const {
    require_chosen(programs);
    if (programs.empty()) return {project, build(project).folder, {}};
    Program& chosen = programs.front();
    append(project.build.args, chosen.args);
    project.build.program = chosen.name;
    if (chosen.needs_target) project.build.targets = {chosen.name};
    const engine::Build release = build(project);
    chosen.file = release.record.program;
    chosen.is_benchmark = runner::detect_harness(chosen.file) != Harness::none;
    return {project, release.folder, programs, release.compiler_name()};
  }

  static Failure no_program(const Survey& found) {
    std::vector<std::string> libraries;
    for (const fs::path& file : runner::shared_libraries(found.folder)) {
      std::string name = builder::system_of(found.project.build)
                             .library_name(file.lexically_relative(found.folder));
      if (!fs::is_symlink(file) && !name.empty()) libraries.push_back(std::move(name));
    }
    return {
        ErrorCode::no_program, "the build made no program to train",
        libraries.empty()
            ? "A library needs a program that uses it, such as a benchmark."
            : "For a shared library (it made " + some_of(libraries) +
                  "), write pgo.toml by hand: name it as `program`, and let a workload load it."};
  }

  const engine::Options& options_;
  const InitChoices& choices_;
  Progress& progress_;
};

builder::BuildSystems systems_to_try(const fs::path& root, const InitChoices& choices) {
  if (!choices.system.empty()) {
    const builder::BuildSystem& named = builder::system_of({.system = choices.system});
    if (named.can_build(root)) return {&named};
    throw UsageError(ErrorCode::no_build_system,
                     fmt::format("{} has no build file of {}", root.string(), choices.system),
                     "Leave out --system, or run pgo init in the folder that has that file.");
  }
  builder::BuildSystems systems = builder::likely_systems(root);
  if (systems.empty()) {
    auto titles = map_to_vector(builder::build_systems(), &builder::BuildSystem::title);
    const std::string last = titles.back();
    titles.pop_back();
    throw UsageError(
        ErrorCode::no_build_system,
        fmt::format("found no {} or {} project in {}", join(titles, ", "), last, root.string()),
        "Run pgo init in the folder that has the top build file.");
  }
  // Arguments are meant for one system.
  if (!choices.args.empty()) systems.resize(1);
  return systems;
}

// The failures that another build system, option or compiler may avoid.
bool is_of_the_build(const Failure& failure) {
  return has(std::array{ErrorCode::build_failed, ErrorCode::no_tool, ErrorCode::no_program},
             failure.code());
}

Survey survey_by_any(const Surveyor& surveyor, const Project& project,
                     const builder::BuildSystems& systems, Progress& progress) {
  for (size_t at = 0;; ++at) {
    try {
      return surveyor.survey(project, *systems[at]);
    } catch (const Failure& failure) {
      if (!is_of_the_build(failure) ||
          (failure.code() == ErrorCode::no_tool && at + 1 == systems.size()))
        throw;
      if (at + 1 == systems.size()) {
        throw Failure(failure.code(), failure.what(),
                      "Give the build options with `pgo init -- OPTION...`, or another compiler "
                      "with `CC=gcc pgo init`.\n" +
                          failure.hint());
      }
      // The next build takes over the log, so this is the only account of the failure.
      progress.note(fmt::format("With {}, {}\nTrying {} instead", systems[at]->name(),
                                failure.what(), systems[at + 1]->name()));
    }
  }
}

}  // namespace

InitResult init(const fs::path& config, const engine::Options& options, Progress& progress,
                const InitChoices& choices) {
  if (fs::exists(config)) {
    throw UsageError(ErrorCode::config_exists, config.string() + " already exists",
                     "Edit it, or remove it first.");
  }
  const fs::path root = fs::weakly_canonical(fs::absolute(config).parent_path());
  // The compilers are written down, since they are part of what the project ships.
  const Project project{
      .name = root.filename(),
      .file = root / config.filename(),
      .root = root,
      .source = root,
      .profiles = root / "profiles",
      .build = {
          .cc = environment_value("CC"), .cxx = environment_value("CXX"), .args = choices.args}};
  const Survey found = survey_by_any(Surveyor(options, choices, progress), project,
                                     systems_to_try(root, choices), progress);
  write_atomically(project.file, config_text(found.project, found.programs, found.folder));
  return {project.file, found.project.build.system, map_to_vector(found.programs, &Program::name),
          found.project.build.cc, promising_compiler(found.project.build.cc)};
}

}  // namespace pgokit::init
