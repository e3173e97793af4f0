#include "report/csv.hpp"

#include "model/json.hpp"
#include "report/plain_text.hpp"
#include "report/quantities.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"
#include "verdict/axes.hpp"

namespace pgokit::report {
namespace {

using namespace verdict;

std::string field_of(const std::string& raw) {
  std::string text = valid_utf8(raw);
  const size_t first = text.find_first_not_of(" \t\r\n");
  const bool may_be_formula = first != std::string::npos && contains("=+-@", text.substr(first, 1));
  if (may_be_formula || text.find_first_of("\t\r") == 0) text.insert(text.begin(), '\'');
  // In some locales a semicolon or a tab also starts a field.
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  return '"' + replace_all(text, "\"", "\"\"") + '"';
}

Row axis_names(const Run& run) {
  Row names;
  for (const Measurement& measurement : run.measurements) {
    for (const auto& [axis, value] : measurement.cell) {
      if (!has(names, axis)) names.push_back(axis);
    }
  }
  return names;
}

Row comparison_fields(const Comparison* comparison) {
  if (comparison == nullptr) return Row(4);
  const auto [value, low, high] = comparison->speedup;
  return {format_exactly(value), format_exactly(low), format_exactly(high),
          name_of(comparison->outcome)};
}

}  // namespace

std::vector<Row> run_records(const Analysis& analysis) {
  const Run& run = *analysis.run;
  const Row axes = axis_names(run);
  std::vector<Row> records = {{"configuration", "baseline", "variant", "speedup", "low", "high",
                               "outcome", "held_out", "method", "runs", "min", "p10", "median",
                               "p90", "mean", "cv", "weight", "cpu", "workload"}};
  for (const std::string& axis : axes) records.front().push_back("axis_" + axis);
  for (const ConfigurationResult& result : analysis.configurations) {
    const Measurement& measurement = *result.measurement;
    for (const Distribution& distribution : result.distributions) {
      const stats::Summary& time = distribution.time;
      Row record = {measurement.configuration, analysis.baseline(), distribution.variant};
      append(record, comparison_fields(
                         find_by(result.comparisons, &Comparison::variant, distribution.variant)));
      append(record, {measurement.held_out ? "true" : "false", Json(distribution.method),
                      std::to_string(time.count)});
      append(record, map_to_vector(std::array{time.min, time.p10, time.median, time.p90, time.mean,
                                              time.cv, measurement.weight},
                                   format_exactly));
      append(record, {run.machine_of(measurement).cpu, measurement.workload});
      for (const std::string& axis : axes) record.push_back(value_on(measurement, axis));
      records.push_back(std::move(record));
    }
  }
  return records;
}

std::string render_csv(const std::vector<Row>& records) {
  std::string text;
  for (const Row& record : records) text += join(map_to_vector(record, field_of), ",") + "\n";
  return text;
}

}  // namespace pgokit::report
