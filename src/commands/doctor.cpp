#include "commands/doctor.hpp"

#include <fmt/core.h>

#include "bench/machine.hpp"
#include "builder/build_systems.hpp"
#include "config/project_reader.hpp"
#include "engine/toolchains.hpp"
#include "init/config_text.hpp"
#include "process/event_counters.hpp"
#include "store/profile_store.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "toolchain/toolchain.hpp"

namespace pgokit::commands {
namespace {

// `check` gives a detail, or throws an error whose hint is the remedy.
template <typename Check>
bool examine(std::vector<Diagnosis>& diagnoses, const std::string& subject, const Check& check) {
  try {
    diagnoses.push_back({subject, true, check(), {}});
  } catch (const Error& error) {
    diagnoses.push_back({subject, false, error.what(), error.hint()});
  }
  return diagnoses.back().ok;
}

std::string describe_machine() {
  const Machine machine = bench::describe_machine();
  return fmt::format("{}, {}, load {:.2f}, governor {}, {} hardware counters{}", machine.cpu,
                     count_of(machine.cores, "core"), machine.load,
                     machine.governor.empty() ? "unknown" : machine.governor,
                     process::hardware_events().empty() ? "no" : "has",
                     machine.load >= machine.cores ? "; too busy for precise timing" : "");
}

std::string describe_workloads(const Project& project) {
  std::string text = count_of(project.workloads.size(), "workload");
  for (const auto& workload : project.workloads) {
    if (!init::is_placeholder(*workload)) continue;
    text += fmt::format("; {} only runs {}, so give it real work", workload->name,
                        workload->command[1]);
  }
  return text;
}

// As `pgo init` would first take it. Outside any project, the first system stands for them all.
Project project_without_file(const fs::path& root) {
  const builder::BuildSystems likely = builder::likely_systems(root);
  const builder::BuildSystem* system = (likely.empty() ? builder::build_systems() : likely).front();
  return {.source = root, .build = {.system = system->name(), .command = system->usual_command()}};
}

}  // namespace

std::vector<Diagnosis> diagnose(const Options& options) {
  std::vector<Diagnosis> diagnoses;
  Project project = project_without_file(options.root());
  if (fs::exists(options.config) || options.config != Options().config) {
    project = config::load_project(options.config);
    diagnoses.push_back({"pgo.toml", true, describe_workloads(project), {}});
    examine(diagnoses, "stored profile", [&]() -> std::string {
      const store::ProfileStore profiles(project.profiles);
      const Manifest manifest = profiles.find_manifest().value_or(Manifest());
      if (!manifest.has_training()) return "none yet";
      profiles.intact(manifest.profile.file);
      for (const auto& [name, variant] : manifest.variants) {
        for (const std::string& file : {variant.profile, variant.bolt_profile}) {
          if (!file.empty()) profiles.intact(file);
        }
      }
      return manifest.profile.file + ", from " + manifest.compiler.text();
    });
  }

  // With only prebuilt variants it names no system, but its compiler is still examined.
  project.build.system = builder::system_of(project.build).name();
  const engine::Toolchains toolchains(project);
  const toolchain::Toolchain* toolchain = nullptr;
  if (examine(diagnoses, "compiler", [&] {
        toolchain = &toolchains.of();
        return toolchain->compilers().id.text() + "; C compiler " +
               shell_line(toolchain->compilers().cc);
      })) {
    examine(diagnoses, "profile tools", [&] { return toolchain->check_tools(); });
    examine(diagnoses, "profile runtime", [&] { return toolchain->check_runtime(); });
  }
  for (const auto& tool : builder::system_of(project.build).tools(project)) {
    examine(diagnoses, tool.first,
            [&] { return builder::find_tool(tool.first, tool.second).string(); });
  }
  diagnoses.push_back({"machine", true, describe_machine(), {}});
  return diagnoses;
}

}  // namespace pgokit::commands
