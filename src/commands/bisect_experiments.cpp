#include "commands/bisect_experiments.hpp"

#include <fmt/core.h>

#include <bit>

#include "commands/ends.hpp"
#include "engine/configurations.hpp"
#include "git/repository.hpp"
#include "report/quantities.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"
#include "verdict/analysis.hpp"

namespace pgokit::commands {
namespace {

std::string summary_of(const Recipe& settings) {
  Command words = {git::short_name(settings.revision),
                   settings.cc.empty() ? settings.cxx : settings.cc};
  std::erase(words, "");
  for (const Command& more : {settings.args, settings.flags, settings.link_flags})
    append(words, more);
  return join(words, " ");
}

// Revisions and options may change what a program prints, so outputs are not compared. The user's
// checks still judge each run; they need its output kept, and that goes for all workloads or none.
bool keep_only_checks(std::vector<Configuration>& configurations) {
  const auto is_unchecked = [](const Configuration& each) { return each.workload->check.empty(); };
  if (std::ranges::all_of(configurations, is_unchecked)) return false;
  for (Configuration& configuration : configurations) {
    if (!is_unchecked(configuration)) continue;
    Workload workload = *configuration.workload;
    workload.check = {"true"};
    configuration.workload = std::make_shared<const Workload>(std::move(workload));
  }
  return true;
}

}  // namespace

BisectExperiments::BisectExperiments(engine::Engine& engine, const Variant& good,
                                     const Variant& bad)
    : engine_(engine) {
  const engine::Build& first = (ends_.front() = &build(good, true))->build.value();
  ends_.back() = &build(bad, true);
  configurations_ = engine::select(engine.context, Phase::eval, first).configurations;
}

BisectExperiments::~BisectExperiments() {
  for (const auto& [digest, point] : points_) {
    try {
      if (!point.is_an_end) remove(point);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): `pgo clean` removes it
    }
  }
}

void BisectExperiments::remove(const Point& point) const {
  engine_.builds.discard(point.variant.name);
  const std::string& commit = point.variant.recipe.revision;
  const auto needs_it = [&](const Point* end) { return end->variant.recipe.revision == commit; };
  if (commit.empty() || std::ranges::any_of(ends_, needs_it)) return;
  git::Repository(engine_.project().source, engine_.context.workspace.origins())
      .remove_checkout(commit);
}

void BisectExperiments::study(RecipeOf recipe_of, size_t changes) {
  recipe_of_ = std::move(recipe_of);
  changes_ = changes;
}

BisectExperiments::Point& BisectExperiments::build(Variant variant, bool is_an_end) {
  const std::string digest = variant.recipe.digest();
  if (points_.contains(digest)) return points_.at(digest);
  if (!is_an_end) {
    variant.name = ad_hoc_name(fmt::format("step-{}", ++builds_beyond_ends_));
    engine_.times.note(variant.name + " is " + summary_of(variant.recipe));
  }
  Point& point = points_[digest] = {variant, std::nullopt, is_an_end};
  try {
    point.build = engine_.builds.build(variant);
  } catch (const Failure& failure) {
    if (is_an_end) throw;
    give_up(point, failure);
  }
  return point;
}

void BisectExperiments::give_up(Point& failed, const Failure& failure) {
  failed.build.reset();
  failures_.push_back(summary_of(failed.variant.recipe) + " (" + name_of(failure.code()) + ")");
  engine_.times.note("Stepping around " + failures_.back());
}

Run BisectExperiments::time(const engine::Build& before, const engine::Build& after, int effort) {
  engine_.times.stage(Stage::timing, after.record.name + " against " + before.record.name);
  std::vector<Configuration> configurations = configurations_;
  bench::Schedule schedule = engine::schedule_of(engine_.context);
  schedule.rules.compare_outputs = keep_only_checks(configurations);
  schedule.seed += ++measurements_;
  const int scale = 1 << effort;
  schedule.pace = {12 * scale, Seconds(scale), Seconds(60 * scale)};
  if (schedule.budget) {
    // About twice what a search without doubts takes, in units of the least effort.
    const auto parts = 2 * (std::bit_width(changes_) + 6);
    schedule.budget = std::max(
        Seconds(1e-6), std::min(*schedule.budget * scale / parts, *schedule.budget - spent_));
  }
  const Stopwatch clock;
  Run run{.min_effect = schedule.rules.min_effect, .variants = {before.record, after.record}};
  run.measurements =
      engine_.measurer.measure({before, after}, configurations, schedule).measurements;
  spent_ += clock.elapsed();
  return run;
}

// Otherwise a slowdown of one configuration among many would drown in their mean.
void BisectExperiments::focus_on_slower_configurations() {
  if (std::exchange(is_focused_, true) || configurations_.size() == 1) return;
  const Run run = time(ends_.front()->build.value(), ends_.back()->build.value(), 2);
  const verdict::Analysis analysis = verdict::analyse(run);
  std::vector<Configuration> slower;
  for (size_t index = 0; index < configurations_.size(); ++index) {
    if (analysis.configurations[index].comparisons.front().outcome == stats::Outcome::slower)
      slower.push_back(configurations_[index]);
  }
  if (!slower.empty()) configurations_ = slower;
}

std::optional<Slowdown> BisectExperiments::measure(const explain::Selection& before,
                                                   const explain::Selection& after, int effort) {
  focus_on_slower_configurations();
  Point& first = build({{}, recipe_of_(before), true}, false);
  Point& second = build({{}, recipe_of_(after), true}, false);
  if (!first.build || !second.build) return std::nullopt;
  if (&first == &second) return Slowdown();
  try {
    const Run run = time(*first.build, *second.build, effort);
    const stats::Interval speedup = verdict::analyse(run).overall.front().speedup;
    const Slowdown slowdown{1 / speedup.value, 1 / speedup.high, 1 / speedup.low};
    engine_.times.note("It takes " +
                       report::format_interval({slowdown.value, slowdown.low, slowdown.high}) +
                       " as long.");
    return slowdown;
  } catch (const runner::SubjectFailure& failure) {
    Point& failed = failure.subject == first.variant.name ? first : second;
    if (failed.is_an_end) throw;
    give_up(failed, failure);
    return std::nullopt;
  }
}

std::vector<std::string> BisectExperiments::configurations() const {
  return map_to_vector(configurations_, &Configuration::name);
}

Findings BisectExperiments::findings() const {
  if (failures_.empty()) return {};
  return {{FindingCode::builds_skipped,
           fmt::format("{} failed to build or run: {}.", count_of(failures_.size(), "step"),
                       some_of(failures_))}};
}

}  // namespace pgokit::commands
