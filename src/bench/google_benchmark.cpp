#include <map>
#include <set>

#include "bench/result_file.hpp"
#include "bench/timings.hpp"
#include "support/text.hpp"

namespace pgokit::bench {
namespace {

// Any other number in a row is one of the user's counters.
const std::set<std::string> own_numbers = {"family_index", "per_family_instance_index",
                                           "repetitions",  "repetition_index",
                                           "threads",      "iterations",
                                           "real_time",    "cpu_time"};

std::vector<Metric> counters_of(const Json& row) {
  std::vector<Metric> metrics;
  for (const auto& [name, value] : row.items()) {
    if (!value.is_number() || own_numbers.contains(name)) continue;
    const bool is_rate = name.ends_with("_per_second");
    metrics.push_back({name, value.get<double>(),
                       is_rate ? replace_all(name, "_per_second", "/s") : "",
                       is_rate ? Better::higher : Better::neither});
  }
  return metrics;
}

}  // namespace

std::vector<Timings> read_google_benchmark(const fs::path& file, Aggregates aggregates) {
  return read_results(file, [&](const Json& json) {
    std::vector<Timings> cases;
    std::map<std::string, size_t> positions;
    for (const Json& row : json.at("benchmarks")) {
      const std::string type = row.value("run_type", "iteration");
      if (type != "iteration" && type != "aggregate")
        throw unreadable_results(file, "unknown run_type " + row.at("run_type").dump());
      const std::string name =
          type == "aggregate" ? row.value("run_name", "") : row.at("name").get<std::string>();
      const bool stands_in = aggregates == Aggregates::stand_in && !positions.contains(name) &&
                             row.value("aggregate_name", "") == "median";
      if ((type == "aggregate" && !stands_in) || row.value("error_occurred", false) ||
          row.value("skipped", false) || row.at("real_time").is_null()) {
        continue;
      }
      const auto unit = time_unit(row.value("time_unit", "ns"));
      if (!unit) throw unreadable_results(file, "unknown time_unit " + row.at("time_unit").dump());
      const auto [position, is_new] = positions.try_emplace(name, cases.size());
      if (is_new) cases.push_back({.name = name, .first_is_cold = row.at("iterations") == 1});
      Timings& timings = cases[position->second];
      timings.times.push_back(row.at("real_time").get<double>() * *unit);
      timings.metrics = counters_of(row);
    }
    for (Timings& timings : cases) timings = checked(std::move(timings), file);
    return cases;
  });
}

}  // namespace pgokit::bench
