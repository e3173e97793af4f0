#include "pipeline/bisect_lab.hpp"

#include <fmt/core.h>

#include <bit>

#include "builder/area.hpp"
#include "pipeline/collecting.hpp"
#include "pipeline/ends.hpp"
#include "pipeline/repository.hpp"
#include "pipeline/timing.hpp"
#include "report/quantities.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"
#include "verdict/analysis.hpp"

namespace pgokit::pipeline {
namespace {

std::string identity_of(const VariantSettings& settings) {
  return shell_line({settings.revision, settings.cc, settings.cxx, shell_line(settings.args),
                     shell_line(settings.flags), shell_line(settings.link_flags)});
}

std::string summary_of(const VariantSettings& settings) {
  Command words = {short_name(settings.revision), settings.cc.empty() ? settings.cxx : settings.cc};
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

BisectLab::BisectLab(const Session& session, const VariantSettings& good,
                     const VariantSettings& bad)
    : session_(session) {
  ends_ = {&build(good, true), &build(bad, true)};
  configurations_ = configurations_for(session, Phase::eval, *ends_.front()->variant);
}

BisectLab::~BisectLab() {
  for (const auto& [identity, made] : builds_) {
    try {
      if (!made.is_an_end) remove(made);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): `pgo clean` removes it
    }
  }
}

void BisectLab::remove(const Build& made) const {
  builder::BuildArea(session_.workspace.build(made.settings.name)).remove();
  const std::string& commit = made.settings.revision;
  const auto needs_it = [&](const Build* end) { return end->settings.revision == commit; };
  if (!commit.empty() && std::ranges::none_of(ends_, needs_it))
    Repository(session_).remove_checkout(commit);
}

void BisectLab::study(SettingsOf settings_of, size_t changes) {
  settings_of_ = std::move(settings_of);
  changes_ = changes;
}

BisectLab::Build& BisectLab::build(VariantSettings settings, bool is_an_end) {
  const std::string identity = identity_of(settings);
  if (builds_.contains(identity)) return builds_.at(identity);
  if (!is_an_end) {
    settings.name = ad_hoc_name(fmt::format("step-{}", ++builds_beyond_ends_));
    session_.progress.note(settings.name + " is " + summary_of(settings));
  }
  Build& made = builds_[identity] = {settings, std::nullopt, is_an_end};
  try {
    made.variant = build_variant(with_variants(session_, {settings}), settings.name);
  } catch (const Failure& failure) {
    if (is_an_end) throw;
    give_up(made, failure);
  }
  return made;
}

void BisectLab::give_up(Build& failed, const Failure& failure) {
  failed.variant.reset();
  failures_.push_back(summary_of(failed.settings) + " (" + name_of(failure.code()) + ")");
  session_.progress.note("Stepping around " + failures_.back());
}

Run BisectLab::time(const Variant& before, const Variant& after, int effort) {
  session_.progress.stage(Stage::timing, after.record.name + " against " + before.record.name);
  std::vector<bench::Entrant> entrants = {{before.subject()}, {after.subject()}};
  bench::assign_folders(entrants, session_.workspace.bench());
  std::vector<Configuration> configurations = configurations_;
  bench::Schedule schedule = schedule_of(session_.project, session_.options);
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
      pipeline::measure(session_.project, session_.options,
                        all_against_all(configurations, entrants), schedule, session_.progress)
          .measurements;
  spent_ += clock.elapsed();
  return run;
}

// Otherwise a slowdown of one configuration among many would drown in their mean.
void BisectLab::focus_on_slower_configurations() {
  if (std::exchange(is_focused_, true) || configurations_.size() == 1) return;
  const Run run = time(*ends_.front()->variant, *ends_.back()->variant, 2);
  const verdict::Analysis analysis = verdict::analyse(run);
  std::vector<Configuration> slower;
  for (size_t index = 0; index < configurations_.size(); ++index) {
    if (analysis.configurations[index].comparisons.front().outcome == stats::Outcome::slower)
      slower.push_back(configurations_[index]);
  }
  if (!slower.empty()) configurations_ = slower;
}

std::optional<Slowdown> BisectLab::measure(const explain::Selection& before,
                                           const explain::Selection& after, int effort) {
  focus_on_slower_configurations();
  Build& first = build(settings_of_(before), false);
  Build& second = build(settings_of_(after), false);
  if (!first.variant || !second.variant) return std::nullopt;
  if (&first == &second) return Slowdown();
  try {
    const Run run = time(*first.variant, *second.variant, effort);
    const stats::Interval speedup = verdict::analyse(run).overall.front().speedup;
    const Slowdown slowdown{1 / speedup.value, 1 / speedup.high, 1 / speedup.low};
    session_.progress.note("It takes " +
                           report::format_interval({slowdown.value, slowdown.low, slowdown.high}) +
                           " as long.");
    return slowdown;
  } catch (const Failure& failure) {
    // A set-up or server that fails names no subject, and the newer build is the one to suspect.
    const auto* named = dynamic_cast<const runner::SubjectFailure*>(&failure);
    Build& failed = named != nullptr && named->subject == first.settings.name ? first : second;
    if (failed.is_an_end || (named == nullptr && failure.code() != ErrorCode::workload_failed)) throw;
    give_up(failed, failure);
    return std::nullopt;
  }
}

std::vector<std::string> BisectLab::configurations() const {
  return map_to_vector(configurations_, &Configuration::name);
}

Findings BisectLab::findings() const {
  if (failures_.empty()) return {};
  return {{FindingCode::builds_skipped, fmt::format("{} failed to build or run: {}.",
                                         count_of(failures_.size(), "step"), some_of(failures_))}};
}

}  // namespace pgokit::pipeline
