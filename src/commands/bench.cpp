#include "commands/bench.hpp"

namespace pgokit::commands {

GatedRun bench_project(engine::Engine& engine, const choice::Catalog& catalog,
                       const Options& options) {
  const Project& project = engine.project();
  const Manifest& manifest = catalog.manifest();
  // With nothing else to compare, the lack of a profile is the error to give.
  const bool has_profile =
      manifest.has_training() || (project.variants.empty() && manifest.variants.empty());
  const ComparisonRequest request{
      .lineup = options.variants.empty() ? lineup_around(usual_subjects(catalog, has_profile),
                                                         project, engine.toolchains, has_profile)
                                         : lineup_of(options.variants, project),
      .trained = [&](const std::string& name) { return catalog.stored(name); },
      .training = [&] { return TrainingRecord{catalog.plain_profile(), manifest.configurations}; },
      .budget = project.bench.budget};
  return judge(engine, catalog, options, [&](Judging& judging) {
    const auto contender =
        decide(judging, compare(engine, request, judging.run, judging.faults), false).contender;
    if (contender && contender->name != judging.choice.manifest().chosen &&
        manifest.contender.empty())
      judging.choice.set_contender(*contender);
  });
}

GatedRun bench_project(const Options& options, Progress& progress) {
  engine::Engine engine(load_project(options), options.engine, progress);
  return bench_project(engine, {engine.project(), engine.toolchains}, options);
}

}  // namespace pgokit::commands
