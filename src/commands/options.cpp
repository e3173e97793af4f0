#include "commands/options.hpp"

#include "choice/catalog.hpp"
#include "config/project_reader.hpp"

namespace pgokit::commands {

Project overridden(Project project, const Options& options) {
  BenchSettings& bench = project.bench;
  if (options.budget) bench.budget = options.budget;
  if (options.search_budget) project.search.budget = options.search_budget;
  bench.warmup = options.warmup.value_or(bench.warmup);
  bench.min_effect = options.min_effect.value_or(bench.min_effect);
  project.train.min_freshness = options.threshold.value_or(project.train.min_freshness);
  return project;
}

Project load_project(const Options& options) {
  Project project = overridden(config::load_project(options.config), options);
  if (!options.variants.empty()) {
    const engine::Toolchains toolchains(project);
    const choice::Catalog catalog(project, toolchains);
    for (const std::string& name : options.variants) catalog.require(name);
  }
  return project;
}

}  // namespace pgokit::commands
