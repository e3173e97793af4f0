#include "bench/import.hpp"

#include <fmt/core.h>

#include <map>

#include "bench/result_file.hpp"
#include "bench/timings.hpp"
#include "stats/pairing.hpp"
#include "support/collections.hpp"
#include "support/limits.hpp"

namespace pgokit::bench {
namespace {

class UnpairedRun {
 public:
  // Gives the name, numbered if it is taken.
  std::string add_variant(std::string name) {
    if (find_by(run_.variants, &VariantRecord::name, name) != nullptr) {
      name += fmt::format(" ({})", run_.variants.size() + 1);
    }
    run_.variants.push_back({.name = name});
    return name;
  }

  void add(const std::string& configuration, const std::string& variant, const Timings& timings) {
    if (timings.times.empty()) return;
    const auto [position, is_new] = positions_.try_emplace(configuration, run_.measurements.size());
    if (is_new)
      run_.measurements.push_back({.configuration = configuration, .method = Method::unpaired});
    if (timings.has_failed_runs) {
      run_.findings.push_back(
          {FindingCode::failed_runs,
           "The times of " + variant + " include runs that did not exit with 0."});
    }
    std::vector<Series>& all = run_.measurements[position->second].series;
    if (all.empty() || all.back().variant != variant) all.push_back({variant, {}});
    Series& series = all.back();
    for (const Seconds time : timings.times) {
      const bool cold = timings.first_is_cold && series.samples.empty() && timings.times.size() > 1;
      series.samples.push_back({.round = static_cast<int>(series.samples.size()),
                                .mode = cold ? Mode::cold : Mode::solo,
                                .wall = time,
                                .metrics = timings.metrics});
    }
  }

  void add_cases(const std::string& name, const std::vector<Timings>& cases, const fs::path& file) {
    if (std::ranges::all_of(cases, [](const Timings& each) { return each.times.empty(); })) {
      throw unreadable_results(file, "it has no timings of single runs");
    }
    if (run_.variants.size() == limit::variants) {
      throw unreadable_results(
          file, fmt::format("there are more than the limit of {} variants", limit::variants));
    }
    const std::string variant = add_variant(name);
    for (const Timings& timings : cases) {
      add(timings.name, variant, timings);
      if (run_.measurements.size() <= limit::configurations) continue;
      throw unreadable_results(
          file, fmt::format("there are more than the limit of {} cases", limit::configurations));
    }
  }

  Run take() { return std::move(run_); }

 private:
  Run run_{.kind = RunKind::imported};
  std::map<std::string, size_t> positions_;
};

void import_criterion(const fs::path& folder, bool is_only_input, UnpairedRun& run) {
  std::vector<std::string> baselines = criterion_baselines(folder);
  // criterion copies "new" to the baseline that it saves, so it is no variant of its own.
  std::erase(baselines, "new");
  if (!is_only_input || baselines.size() < 2) {
    run.add_cases(folder, read_criterion(folder, "new"), folder);
    return;
  }
  for (const std::string& name : baselines)
    run.add_cases(name, read_criterion(folder, name), folder);
}

struct Input {
  fs::path file;
  std::vector<Timings> cases;  // none for criterion, which is read by baseline
  bool is_hyperfine = false;
};

Input read_input(const fs::path& file) {
  if (!fs::exists(file)) throw unreadable_results(file, "it does not exist");
  if (fs::is_directory(file)) return {file};
  if (!fs::is_regular_file(file)) throw unreadable_results(file, "it is not an ordinary file");
  const bool is_hyperfine = read_results(file, [&](const Json& json) {
    if (json.contains("benchmarks") || json.contains("results"))
      return !json.contains("benchmarks");
    throw unreadable_results(file, "it has neither 'results' nor 'benchmarks'");
  });
  return {file, is_hyperfine ? read_hyperfine(file) : read_google_benchmark(file), is_hyperfine};
}

}  // namespace

Run import_results(const std::vector<fs::path>& files) {
  std::vector<Input> inputs = map_to_vector(files, read_input);
  // Files of one command each are compared whatever their commands are called.
  const bool have_one_command = std::ranges::all_of(
      inputs, [](const Input& input) { return input.is_hyperfine && input.cases.size() == 1; });
  UnpairedRun run;
  for (auto& [file, cases, is_hyperfine] : inputs) {
    if (fs::is_directory(file)) {
      import_criterion(file, files.size() == 1, run);
    } else if (is_hyperfine && files.size() == 1 && !cases.empty()) {
      for (Timings& timings : cases) {
        const std::string command = std::exchange(timings.name, "command");
        run.add_cases(command, {timings}, file);
      }
    } else {
      if (have_one_command) cases.front().name = "command";
      run.add_cases(file, cases, file);
    }
  }
  return run.take();
}

Run compare_runs(const Run& earlier, const Run& later) {
  UnpairedRun run;
  const std::string first = run.add_variant(fmt::format("run {}", earlier.id));
  const std::string second = run.add_variant(fmt::format("run {}", later.id));
  std::map<std::string, const Measurement*> by_name;
  for (const Measurement& each : later.measurements) by_name[each.configuration] = &each;

  std::string processors;
  for (const Measurement& before : earlier.measurements) {
    const Measurement* after = by_name[before.configuration];
    if (after == nullptr) continue;
    if (earlier.machine_of(before).cpu != later.machine_of(*after).cpu)
      processors = earlier.machine_of(before).cpu + " and " + later.machine_of(*after).cpu;
    for (const Series& old_series : before.series) {
      const Series* new_series = find_by(after->series, &Series::variant, old_series.variant);
      if (new_series == nullptr) continue;
      const Method old_method = stats::method_for(before, old_series);
      const Method method =
          old_method == stats::method_for(*after, *new_series) ? old_method : Method::solo_wall;
      const auto timings_of = [&](const Series& series) {
        return Timings{.times = map_to_vector(stats::steady_times(series, method),
                                              [](double time) { return Seconds(time); })};
      };
      const std::string name = before.configuration + " [" + old_series.variant + "]";
      run.add(name, first, timings_of(old_series));
      run.add(name, second, timings_of(*new_series));
    }
  }
  Run result = run.take();
  if (result.measurements.empty()) {
    throw UsageError(ErrorCode::nothing_in_common,
                     first + " and " + second + " timed nothing in common",
                     "Compare runs with the same configurations and variants.");
  }
  result.project = later.project;
  result.min_effect = later.min_effect;
  if (!processors.empty()) {
    result.findings.push_back({FindingCode::different_machines,
                               "The runs were on different processors: " + processors + "."});
  }
  return result;
}

}  // namespace pgokit::bench
