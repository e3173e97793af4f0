#include "engine/measuring.hpp"

#include "bench/machine.hpp"
#include "config/placeholders.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::engine {
namespace {

// `items` is a number, or a file whose bytes are the items. A sweep's axis is the default.
std::pair<double, std::string> count_items(const Project& project,
                                           const Configuration& configuration) {
  const Workload& workload = *configuration.workload;
  if (workload.items.empty() && workload.sweep.empty()) return {};
  const std::string items =
      config::expand(workload.items.empty() ? "{" + workload.sweep + "}" : workload.items,
                     runner::placeholder_values(project, configuration, {}));
  if (const auto number = parse_number(items)) return {*number, "items"};
  if (fs::is_regular_file(workload.directory / items))
    return {fs::file_size(workload.directory / items), "B"};
  throw UsageError(ErrorCode::bad_config,
                   workload.origin + ": 'items' is '" + items + "', neither a number nor a file",
                   "Give the number of items in a run, or the file whose bytes it works through.");
}

}  // namespace

std::vector<bench::Contest> all_against_all(const std::vector<Configuration>& configurations,
                                            const std::vector<bench::Entrant>& entrants) {
  const auto all = map_to_vector(entrants, [](const bench::Entrant& entrant) { return &entrant; });
  return map_to_vector(configurations,
                       [&](const Configuration& each) { return bench::Contest{each, all}; });
}

bench::Schedule schedule_of(const Context& context) {
  const BenchSettings& bench = context.project.bench;
  return {.budget = bench.budget,
          .seed = context.options.seed,
          .rules = {.warmup = bench.warmup,
                    .min_effect = bench.min_effect,
                    .overlap = context.options.overlap}};
}

bench::Measured Measurer::measure(const std::vector<Build>& builds,
                                  const std::vector<Configuration>& configurations,
                                  const bench::Schedule& schedule,
                                  const std::set<std::string>& known_to_share) const {
  auto entrants =
      map_to_vector(builds, [](const Build& each) { return bench::Entrant{each.subject()}; });
  bench::assign_folders(entrants, context_.workspace.bench());
  std::vector<bench::Contest> contests = all_against_all(configurations, entrants);
  for (bench::Contest& contest : contests)
    contest.known_to_share = known_to_share.contains(contest.configuration.name);
  return executor_.measure(contests, schedule);
}

void Measurer::measure_into(Run& run, std::vector<bench::Entrant>& entrants,
                            const std::vector<bench::Contest>& contests,
                            const bench::Schedule& schedule) const {
  const auto items = map_to_vector(contests, [&](const bench::Contest& each) {
    return count_items(context_.project, each.configuration);
  });
  context_.progress.stage(Stage::timing, count_of(entrants.size(), "variant") + " on " +
                                             count_of(contests.size(), "configuration"));
  bench::assign_folders(entrants, context_.workspace.bench());
  run.machine = bench::describe_machine();
  bench::Measured measured = executor_.measure(contests, schedule);
  run.measurements = std::move(measured.measurements);
  if (!contests.empty()) run.machine = run.machine_of(run.measurements.front());
  append(run.findings, measured.findings);
  for (size_t index = 0; index < contests.size(); ++index) {
    std::tie(run.measurements[index].items, run.measurements[index].item_unit) = items[index];
  }
}

}  // namespace pgokit::engine
