#include "config/project_reader.hpp"

#include <fmt/core.h>

#include <map>

#include "builder/build_systems.hpp"
#include "config/matrix.hpp"
#include "config/matrix_check.hpp"
#include "config/placeholders.hpp"
#include "config/slurm_reader.hpp"
#include "config/table_reader.hpp"
#include "config/variant_reader.hpp"
#include "config/workload_reader.hpp"
#include "support/collections.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace pgokit::config {
namespace {

fs::path resolve(const fs::path& root, const std::string& path) {
  const fs::path resolved = fs::weakly_canonical(root / path);
  return resolved.has_filename() ? resolved : resolved.parent_path();
}

// Builds go below the project's folder, so its path reaches PATH and the build system's own files.
void check_paths(const Project& project) {
  const auto refuse_any = [](const fs::path& folder, const std::vector<std::string>& marks,
                             const std::string& reason) {
    for (const std::string& mark : marks) {
      if (!contains(folder.string(), mark)) continue;
      throw UsageError(ErrorCode::unusable_path,
                       fmt::format("{} has '{}' in its path, {}", folder.string(), mark, reason),
                       "Rename the folder that has it, or move the project.");
    }
  };
  refuse_any(project.root, {":"}, "so a build's compilers cannot be put on PATH");
  const builder::BuildSystem& system = builder::system_of(project.build);
  for (const fs::path& folder : {project.root, project.source / project.build.subdir})
    refuse_any(folder, system.unusable_in_paths(),
               "which " + system.title() + " cannot build with");
}

BuildSettings read_build(const TableReader& table, const fs::path& source) {
  table.allow({"system", "cc", "cxx", "subdir", "args", "targets", "program", "command"});
  table.choice("system", builder::build_system_names());

  BuildSettings build{.system = table.text("system"),
                      .cc = table.path("cc"),
                      .cxx = table.path("cxx"),
                      .subdir = table.text("subdir"),
                      .targets = table.words("targets"),
                      .program = table.text("program"),
                      .command = table.command("command")};
  const fs::path top = source / build.subdir;
  if (build.system.empty()) {
    const builder::BuildSystem* found = builder::default_system(top, table.has("command"));
    if (found == nullptr) {
      throw table.mistake_at(
          "system", "found no build system in " + top.string(),
          R"(Set 'source', or give [build] a command, such as command = ["make"].)");
    }
    build.system = found->name();
  }
  build.args = read_build_arguments(table, build);
  const builder::BuildSystem& system = builder::system_of(build);
  if (!system.can_build(top)) {
    throw table.mistake_at("system",
                           fmt::format("{} has no {}", top.string(), system.build_files().front()),
                           "Set 'source', or 'subdir' in [build], to the folder that has it.");
  }
  if (system.takes_command()) {
    table.require("command", R"(["make"])");
  } else if (table.has("command")) {
    throw table.mistake_at("command", "'command' has no use with system = \"" + build.system + "\"",
                           R"(Remove it, or set system = "command".)");
  }
  if (fs::path(build.program).is_absolute()) {
    throw table.mistake_at(
        "program", "'program' is relative to the build folder",
        "For a program that is already built, use [variant.NAME] with 'prebuilt'.");
  }
  if (build.program.empty() && build.targets.size() == 1) build.program = build.targets.front();
  return build;
}

void read_tuning(const TableReader& top, Project& project) {
  if (const auto table = top.table("train")) {
    table->allow({"normalize", "protect_untrained", "min_freshness"});
    TrainSettings& train = project.train;
    train.normalize = table->flag("normalize", train.normalize);
    train.protect_untrained = table->flag("protect_untrained", train.protect_untrained);
    train.min_freshness = table->number("min_freshness", train.min_freshness, 0, 1);
  }
  if (const auto table = top.table("search")) {
    table->allow({"enabled", "budget"});
    project.search = {table->flag("enabled", true), table->duration("budget")};
  }
  if (const auto table = top.table("slurm")) project.slurm = read_slurm(*table);
  if (const auto table = top.table("cache")) {
    table->allow({"max_gib"});
    constexpr double gib = 1 << 30;
    project.cache_bytes = static_cast<uintmax_t>(
        gib * table->number("max_gib", static_cast<double>(project.cache_bytes) / gib, 0, 1e6));
  }
  if (const auto table = top.table("bench")) {
    table->allow({"budget", "min_effect", "warmup", "max_memory", "max_size"});
    BenchSettings& bench = project.bench;
    bench.budget = table->duration("budget");
    bench.min_effect = table->number("min_effect", bench.min_effect, 0.0001, 0.5);
    bench.warmup = table->whole_number("warmup", bench.warmup, 0, 10'000);
    // A limit that is asked for holds for small programs too, as far as their memory can be read.
    if (table->has("max_memory"))
      bench.limits.memory = {table->number("max_memory", 0, 1, 1e6), 1 << 20};
    if (table->has("max_size")) bench.limits.size = {table->number("max_size", 0, 1, 1e6)};
  }
}

void read_workloads(const TableReader& top, Project& project) {
  std::map<std::string, std::string> origins;
  MatrixCheck matrices;
  for (const TableReader& table : top.tables("workload")) {
    auto workload = std::make_shared<const Workload>(read_workload(table, project.root));
    if (const auto [twin, is_new] = origins.emplace(workload->name, workload->origin); !is_new) {
      throw table.mistake_at(
          "name", fmt::format("the workload at {} is also named '{}'", twin->second, twin->first),
          "Rename one of them.");
    }
    for (const Phase phase : {Phase::train, Phase::eval}) {
      if (takes_part(*workload, phase)) matrices.add(table, workload, phase);
    }
    Command words = workload->command;
    if (workload->server) append(words, workload->server->command);
    if (contains(join(words, " "), "{program}") && project.build.program.empty() &&
        !project.build.system.empty()) {
      throw table.mistake_at("command", "{program} is used, but [build] names no program",
                             R"(Add to [build] a line such as: program = "bin/tool")");
    }
    project.workloads.push_back(std::move(workload));
  }
  if (project.workloads.empty()) {
    throw top.mistake_at("workload", "there is no workload",
                         "Add a [[workload]] with a name and a command.");
  }
}

}  // namespace

Project load_project(const fs::path& file) {
  if (!fs::is_regular_file(file)) {
    throw UsageError(ErrorCode::no_config, "there is no " + file.string(),
                     "Write one with `pgo init`, or pass --config FILE.");
  }
  const TomlDocument document(file);
  const TableReader top(document.top(), "the top level", document);
  top.allow({"name", "source", "profiles", "build", "train", "bench", "search", "slurm", "cache",
             "workload", "variant"});

  Project project;
  project.root = fs::canonical(fs::absolute(file).parent_path());
  project.file = project.root / file.filename();
  project.name = top.text("name", project.root.filename());
  project.source = resolve(project.root, top.path("source", "."));
  project.profiles = resolve(project.root, top.path("profiles", "profiles"));
  if (!fs::is_directory(project.source)) {
    throw top.mistake_at("source", project.source.string() + " is not a folder",
                         "Fetch the source, or correct the path; it starts at this file's folder.");
  }
  top.limit_size("variant", limit::variants, "entries");
  const auto variants = top.table("variant");
  const auto names = variants ? variants->keys() : std::vector<std::string>();
  const bool only_prebuilt =
      names.size() > 1 && !top.has("build") && std::ranges::all_of(names, [&](const auto& name) {
        return variants->table(name)->has("prebuilt");
      });
  const toml::table no_keys;
  if (!only_prebuilt) {
    project.build = read_build(
        top.table("build").value_or(TableReader(no_keys, "[build]", document)), project.source);
    check_paths(project);
  }
  for (const std::string& name : names)
    project.variants.push_back(read_variant(*variants, name, project));
  read_tuning(top, project);
  read_workloads(top, project);
  return project;
}

}  // namespace pgokit::config
