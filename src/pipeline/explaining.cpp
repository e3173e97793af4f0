#include "pipeline/explaining.hpp"

#include "builder/area.hpp"
#include "explain/binary_facts.hpp"
#include "explain/build_options.hpp"
#include "explain/flags.hpp"
#include "explain/portability.hpp"
#include "pipeline/origins.hpp"
#include "pipeline/repository.hpp"
#include "process/run.hpp"
#include "support/collections.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pgokit::pipeline {
namespace {

std::vector<std::string> flags_of(const Variant& variant, explain::CallKind stage,
                                  const Values& folders) {
  std::vector<Command> calls;
  for (const builder::CallRecord& call : variant.calls) {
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

void add_how_it_was_built(const Session& session, const Variant& variant, BuildFacts& facts) {
  const Project& project = session.project;
  const auto* own = find_by(project.variants, &VariantSettings::name, variant.record.name);
  if (own != nullptr && !own->prebuilt.empty()) {
    facts.is_prebuilt = true;
    facts.origin = own->prebuilt.filename();
    return;
  }
  const VariantSettings settings = own == nullptr ? VariantSettings() : *own;
  if (!settings.revision.empty())
    facts.origin = short_name(Repository(session).resolve(settings.revision));
  const builder::BuildArea area(variant.folder);
  const Values folders = {{"build", area.link()},
                          {"build", area.build()},
                          {"pgokit", area.folder()},
                          {"profiles", project.profiles},
                          {"source", source_of(session, settings)},
                          {"project", project.root}};
  const toolchain::Compilers& compilers = session.compilers(settings.name);
  facts.compiler = compilers.id.text();
  facts.compile_flags = flags_of(variant, explain::CallKind::compile, folders);
  facts.link_flags = flags_of(variant, explain::CallKind::link, folders);
  BuildSettings build = project.build;
  append(build.args, settings.args);
  facts.options = explain::build_options(build, variant.folder);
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

void record_build_facts(const Session& session, const std::vector<Variant>& variants, Run& run) {
  for_each_in_parallel(variants.size(), session.options.jobs, [&](size_t index, size_t) {
    const Variant& variant = variants[index];
    run.variants[index].facts = explain::binary_facts(variant.record.program, variant.libraries);
  });
  for (size_t index = 0; index < variants.size(); ++index)
    add_how_it_was_built(session, variants[index], run.variants[index].facts);
  drop_shared_options(run.variants);
}

}  // namespace pgokit::pipeline
