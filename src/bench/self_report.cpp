#include <fmt/core.h>

#include <map>

#include "bench/timings.hpp"
#include "stats/summary.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace pgokit::bench {
namespace {

using Words = std::vector<std::string_view>;

std::optional<Seconds> time_at(const Words& words, size_t at) {
  if (words.size() != at + 2) return std::nullopt;
  const auto number = parse_number(words[at]);
  const auto unit = time_unit(words[at + 1]);
  if (!number || !unit || *number < 0 || *number * *unit > std::chrono::days(limit::days))
    return std::nullopt;
  return *number * *unit;
}

std::optional<Metric> metric_of(const Words& words) {
  if (words[0] == "phase") {
    const auto time = time_at(words, 2);
    if (!time) return std::nullopt;
    return Metric{std::string(words[1]), time->count(), "s", Better::lower, true};
  }
  if (words[0] != "metric" || words.size() != 5 || !parse_number(words[2])) return std::nullopt;
  for (const auto& [name, better] : {std::pair{"lower", Better::lower},
                                     {"higher", Better::higher},
                                     {"neither", Better::neither}}) {
    if (words[4] == name) {
      return Metric{std::string(words[1]), *parse_number(words[2]), std::string(words[3]), better};
    }
  }
  return std::nullopt;
}

}  // namespace

Timings read_self_report(const fs::path& file) {
  Timings timings{.first_is_cold = true};
  std::vector<std::vector<double>> values;  // of each metric
  std::map<std::string, size_t> positions;
  const MappedFile mapped(file);
  for (const std::string_view line : split(mapped.bytes(), "\r\n")) {
    const Words words = split(line, " \t");
    if (words.empty()) continue;
    if (const auto time = words[0] == "iteration" ? time_at(words, 1) : std::nullopt) {
      timings.times.push_back(*time);
      continue;
    }
    const auto refuse = [&](const std::string& hint) {
      return Failure(ErrorCode::bad_report,
                     fmt::format("cannot read '{}' in {}", line.substr(0, 200), file.string()),
                     hint);
    };
    const auto metric = metric_of(words);
    if (!metric) {
      throw refuse(
          std::string(
              "Write lines such as 'iteration 12.5 ms', 'phase copy 3 ms' or 'metric "
              "batch_size 31.5 items higher', with a decimal point and no space in a name.") +
          (contains(line, ",") ? " If the comma is the locale's, set LC_ALL=C for the program."
                               : ""));
    }
    const auto [position, is_new] = positions.try_emplace(metric->name, values.size());
    if (is_new) {
      timings.metrics.push_back(*metric);
      values.emplace_back();
    }
    if (values.size() > limit::metrics) {
      throw refuse(fmt::format(
          "The limit is {} phases and metrics. Give a repeated one the same name each time.",
          limit::metrics));
    }
    const Metric& first = timings.metrics[position->second];
    if (first.unit != metric->unit || first.better != metric->better ||
        first.is_phase != metric->is_phase)
      throw refuse("An earlier line gives that name another kind, unit or direction. Keep to one.");
    values[position->second].push_back(metric->value);
  }
  for (size_t index = 0; index < values.size(); ++index) {
    // As with iterations, the first of several is cold.
    if (timings.metrics[index].is_phase && values[index].size() > 1)
      values[index].erase(values[index].begin());
    timings.metrics[index].value = stats::median(values[index]);
  }
  return timings;
}

}  // namespace pgokit::bench
