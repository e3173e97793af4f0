#include "engine/build_facts.hpp"

#include "builder/area.hpp"
#include "builder/build_systems.hpp"
#include "explain/binary_facts.hpp"
#include "explain/flags.hpp"
#include "explain/portability.hpp"
#include "git/repository.hpp"
#include "process/run.hpp"
#include "support/collections.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pgokit::engine {
namespace {

std::vector<std::string> flags_of(const Build& build, explain::CallKind stage,
                                  const Values& folders) {
  std::vector<Command> calls;
  for (const builder::CallRecord& call : build.calls) {
    if (stage == explain::CallKind::compile ? call.compiles : call.links)
      calls.push_back(call.arguments);
  }
  return explain::effective_flags(calls, stage, folders);
}

// Code is dispatched from files that were compiled without its extension. So an extension that
// every file was given, as with -march=native, is needed wherever the binary uses it.
void count_flags_of_every_file(const toolchain::Compilers& compilers, BuildFacts& facts) {
  Requirements& needs = facts.needs;
  Command flags = facts.compile_flags;
  std::erase_if(flags, [](const std::string& flag) {
    return !explain::selects_instructions(flag) || flag.ends_with(explain::in_some_calls);
  });
  if (flags.empty() || needs.dispatched_level == 0) return;
  Command query = compilers.cc;
  append(query, {"-dM", "-E", "-x", "c", "/dev/null"});
  if (compilers.rust) query = {compilers.rust->sysroot / "bin/rustc", "--print", "cfg"};
  append(query, flags);
  const int level = std::min(needs.dispatched_level,
                             explain::level_of_features(process::ask(query).value_or("")));
  if (level <= needs.level) return;
  needs.level = level;
  needs.level_reason = "every file has " + join(flags, " ");
  if (needs.dispatched_level == level) needs.dispatched_level = 0;
}

void add_how_it_was_built(const Build& build, const Context& context, const Toolchains& toolchains,
                          BuildFacts& facts) {
  const Project& project = context.project;
  const Recipe& recipe = build.recipe;
  if (!recipe.prebuilt.empty()) {
    facts.is_prebuilt = true;
    facts.origin = recipe.prebuilt.filename();
    return;
  }
  fs::path source = project.source;
  if (!recipe.revision.empty()) {
    const git::Repository repository(project.source, context.workspace.origins());
    const std::string commit = repository.resolve(recipe.revision);
    facts.origin = git::short_name(commit);
    source = repository.source_at(commit, context.progress);
  }
  const Values folders = {{"build", build.area.link()},
                          {"build", build.area.build()},
                          {"pgokit", build.area.folder()},
                          {"profiles", project.profiles},
                          {"profiles", context.workspace.new_profiles()},
                          {"source", source},
                          {"project", project.root}};
  toolchain::Compilers compilers = toolchains.building(recipe);
  const auto called = compilers.by_name.find(build.compiler_name());
  if (called != compilers.by_name.end() && !compilers.rust) {
    compilers.cc = called->second;
    compilers.id = toolchain::identify(compilers.cc);
  }
  facts.compiler = compilers.id.text();
  facts.compile_flags = flags_of(build, explain::CallKind::compile, folders);
  facts.link_flags = flags_of(build, explain::CallKind::link, folders);
  BuildSettings settings = project.build;
  append(settings.args, recipe.args);
  facts.options = builder::system_of(settings).options_in_force(settings, build.folder);
  for (auto& [name, value] : facts.options) value = explain::without_paths(value, folders);
  count_flags_of_every_file(compilers, facts);
}

// A CMake cache has hundreds.
void drop_shared_options(std::vector<VariantRecord>& records) {
  std::map<std::pair<std::string, std::string>, size_t> uses;
  size_t built = 0;
  for (const VariantRecord& record : records) {
    built += record.facts.is_prebuilt ? 0 : 1;
    for (const auto& option : record.facts.options) ++uses[option];
  }
  for (VariantRecord& record : records)
    std::erase_if(record.facts.options, [&](const auto& option) { return uses[option] == built; });
}

}  // namespace

std::vector<VariantRecord> records_with_facts(const std::vector<Build>& builds,
                                              const Context& context,
                                              const Toolchains& toolchains) {
  auto records = map_to_vector(builds, &Build::record);
  for_each_in_parallel(builds.size(), context.options.jobs, [&](size_t index, size_t) {
    records[index].facts = explain::binary_facts(records[index].program, builds[index].libraries);
  });
  for (size_t index = 0; index < builds.size(); ++index)
    add_how_it_was_built(builds[index], context, toolchains, records[index].facts);
  drop_shared_options(records);
  return records;
}

}  // namespace pgokit::engine
