#include "report/run_json.hpp"

#include "model/json.hpp"
#include "report/commands.hpp"
#include "report/speed_sections.hpp"
#include "support/collections.hpp"
#include "verdict/axes.hpp"

namespace pgokit::report {
namespace {

using namespace verdict;

Json speedup_json(const stats::Interval& speedup) {
  return {{"speedup", speedup.value}, {"low", speedup.low}, {"high", speedup.high}};
}

Json overall_json(const Overall& overall) {
  Json json = speedup_json(overall.speedup);
  json.update({{"variant", overall.variant},
               {"outcome", name_of(overall.outcome)},
               {"worst", speedup_json(overall.worst)}});
  json["worst"]["configuration"] = overall.worst_configuration;
  return json;
}

Json processor_json(const Processor& processor) {
  return {{"cpu", processor.cpu},
          {"configurations", processor.configurations},
          {"overall", map_to_vector(processor.overall, overall_json)}};
}

Json axis_json(const AxisEffect& effect) {
  const auto level_json = [](const AxisLevel& level) {
    Json json = overall_json(level.mean);
    json["value"] = level.value;
    return json;
  };
  return {{"workload", effect.workload},
          {"axis", effect.axis},
          {"levels", map_to_vector(effect.levels, level_json)}};
}

Json comparison_json(const Analysis& analysis, const Measurement& measurement,
                     const Comparison& comparison) {
  Json json = speedup_json(comparison.speedup);
  json.update({{"configuration", measurement.configuration},
               {"baseline", analysis.baseline()},
               {"variant", comparison.variant},
               {"outcome", name_of(comparison.outcome)},
               {"held_out", measurement.held_out},
               {"method", comparison.method},
               {"samples", comparison.log_speedup.count}});
  if (!comparison.phase.empty())
    json["phase"] = {{"name", comparison.phase}, {"share", comparison.phase_share}};
  return json;
}

Json distribution_json(const Distribution& distribution) {
  const stats::Summary& time = distribution.time;
  return {{"method", distribution.method},
          {"runs", time.count},
          {"min", time.min},
          {"p10", time.p10},
          {"median", time.median},
          {"p90", time.p90},
          {"mean", time.mean},
          {"cv", time.cv},
          {"outliers", time.outliers},
          {"cold", distribution.cold_times},
          {"metrics", distribution.metrics}};
}

Json sweep_json(const Sweep& sweep) {
  const auto fit_json = [](const SweepFit& fit) {
    return Json{{"variant", fit.variant},
                {"fixed", fit.line.fixed},
                {"per_item", fit.line.per_item},
                {"crossover", fit.crossover},
                {"summary", fit.summary}};
  };
  return {
      {"name", sweep.name}, {"axis", sweep.axis}, {"fits", map_to_vector(sweep.fits, fit_json)}};
}

}  // namespace

Json circumstances_json(const Run& run) {
  Json json = run;
  for (const char* internal : {"groups", "private_words", "state", "judges_averages"})
    json.erase(internal);
  json.update({{"run", run.id}, {"variants", variants_json(run.variants)}});
  return json;
}

Json conclusion_json(const Analysis& analysis) {
  return {{"verdict", name_of(analysis.verdict)},
          {"reason", analysis.reason},
          {"chosen", analysis.chosen},
          {"baseline", analysis.baseline()},
          {"overall", map_to_vector(analysis.overall, overall_json)},
          {"processors", map_to_vector(analysis.processors, processor_json)}};
}

Json run_json(const Analysis& analysis) {
  const Run& run = *analysis.run;
  Json json = circumstances_json(run);
  json.update(conclusion_json(analysis));
  json.update(
      {{"comparisons", Json::array()},
       {"configurations", Json::array()},
       {"axes", map_to_vector(axis_effects(analysis, featured_variant(analysis)), axis_json)},
       {"sweeps", map_to_vector(analysis.sweeps, sweep_json)}});
  for (const ConfigurationResult& result : analysis.configurations) {
    const Measurement& measurement = *result.measurement;
    for (const Comparison& comparison : result.comparisons) {
      json["comparisons"].push_back(comparison_json(analysis, measurement, comparison));
    }
    Json entry = {{"name", measurement.configuration},
                  {"weight", measurement.weight},
                  {"coverage", measurement.coverage},
                  {"machine", run.machine_of(measurement)}};
    for (const Distribution& distribution : result.distributions) {
      entry["variants"][distribution.variant] = distribution_json(distribution);
    }
    json["configurations"].push_back(std::move(entry));
  }
  return json;
}

}  // namespace pgokit::report
