#include "commands/report.hpp"

#include "choice/gate.hpp"
#include "engine/engine.hpp"
#include "store/run_database.hpp"

namespace pgokit::commands {
namespace {

std::optional<std::string> why_not_what_ships(const Run& run, const std::string& variant,
                                              const Options& options, Progress& progress) {
  if (run.kind != RunKind::project && !fs::exists(options.config)) return std::nullopt;
  engine::Engine engine(load_project(options), options.engine, progress);
  const Project& project = engine.project();
  const std::string state = choice::state_of(project, engine.toolchains);
  if (state.empty()) return "the source or the compiler cannot be read";
  if (auto reason = choice::why_gate_is_shut(run, variant, state, project, engine.toolchains))
    return reason;
  const engine::Build build =
      engine.builds.build(choice::Catalog(project, engine.toolchains).stored(variant));
  if (build.digest_of_binaries() == find_by(run.variants, &VariantRecord::name, variant)->binaries)
    return std::nullopt;
  return "pgo-build now makes another binary of " + variant + " than the one that was judged";
}

}  // namespace

GatedRun recall(const Options& options, std::optional<int64_t> id, Progress& progress) {
  const fs::path database = store::Workspace(options.root()).database();
  Run run = store::load_run(database, id);
  if (!id && store::has_unfinished_comparison(database, run.id)) {
    run.findings.push_back({FindingCode::superseded,
                            "A later comparison failed, was stopped or is still under way, so "
                            "this verdict may no longer hold."});
  }
  if (!options.gate || run.kind == RunKind::crossval) return {std::move(run)};
  return pass_gate(std::move(run), [&](const Run& stored, const std::string& variant) {
    return why_not_what_ships(stored, variant, options, progress);
  });
}

}  // namespace pgokit::commands
