#include "bench/scheduler.hpp"

#include <fmt/core.h>

#include <deque>
#include <queue>
#include <set>

#include "support/collections.hpp"
#include "support/processor.hpp"
#include "support/text.hpp"
#include "toolchain/runtime_objects.hpp"

namespace pgokit::bench {
namespace {

constexpr int most_rounds = 100'000;

std::vector<const runner::Subject*> subjects_of(const std::vector<Contest>& contests) {
  std::set<const runner::Subject*> subjects;
  for (const Contest& contest : contests) {
    for (const Entrant* entrant : contest.entrants) subjects.insert(&entrant->subject);
  }
  return {subjects.begin(), subjects.end()};
}

}  // namespace

size_t count_comparisons(const std::vector<Contest>& contests) {
  size_t count = 0;
  for (const Contest& contest : contests) {
    count += std::ranges::count(contest.entrants, true, &Entrant::contender) - 1;
  }
  return count;
}

void assign_folders(std::vector<Entrant>& entrants, const fs::path& folder) {
  const auto within_build = [](const Entrant& entrant) {
    return entrant.subject.program.lexically_relative(entrant.subject.build).string();
  };
  const size_t longest =
      std::ranges::max(map_to_vector(entrants, within_build), {}, &std::string::size).size();
  for (Entrant& entrant : entrants) {
    runner::Subject& subject = entrant.subject;
    subject.folder = folder / fmt::format("{:03}", &entrant - entrants.data());
    subject.env.merge(toolchain::discard_counts());
    make_empty_directory(subject.folder);
    if (subject.build.empty()) continue;
    const std::string program = within_build(entrant);
    const fs::path link = subject.folder / ("build" + std::string(longest - program.size(), '_'));
    fs::create_directory_symlink(subject.build, link);
    if (!subject.program.empty()) subject.program = link / program;
    subject.build = link;
  }
}

Entrant without_folder(Entrant entrant) {
  runner::Subject& subject = entrant.subject;
  subject.folder.clear();
  if (subject.build.empty()) return entrant;
  const fs::path build = fs::read_symlink(subject.build);
  if (!subject.program.empty())
    subject.program = build / subject.program.lexically_relative(subject.build);
  subject.build = build;
  return entrant;
}

Measured measure(const Project& project, const std::vector<Contest>& contests, Schedule schedule,
                 Progress& progress) {
  schedule.rules.family = schedule.comparisons.value_or(count_comparisons(contests));
  schedule.rules.shared_core = usable_cores().back();
  std::mt19937_64 random(schedule.seed);
  runner::Runner runner(project);
  Masks masks(project, subjects_of(contests));
  std::deque<Rounds> all_rounds;
  for (const Contest& contest : contests)
    all_rounds.emplace_back(contest, schedule.rules, runner, masks, random);

  const Stopwatch clock;
  size_t done = 0;
  size_t open = all_rounds.size();
  const auto run_round = [&](Rounds& rounds) {
    rounds.run_round();
    const double fraction = schedule.budget ? clock.elapsed() / *schedule.budget : 0;
    progress.advance(
        std::min(fraction, 1.0),
        fmt::format("{}, {}/{} open", count_of(++done, "round"), open, all_rounds.size()));
  };

  for (Rounds& rounds : all_rounds) run_round(rounds);
  const Pace& pace = schedule.pace;
  const Seconds budget =
      schedule.budget.value_or(std::clamp(pace.rounds * clock.elapsed(), pace.least, pace.most));
  schedule.budget = budget;
  for (bool short_of_minimum = true; std::exchange(short_of_minimum, false);) {
    for (Rounds& rounds : all_rounds) {
      if (rounds.has_minimum()) continue;
      run_round(rounds);
      short_of_minimum = true;
    }
  }
  const Seconds least_time = clock.elapsed();

  // Serving the least rounds × time first gives each rounds in proportion to 1/√cost, which makes
  // the mean's interval narrowest.
  using Entry = std::pair<double, Rounds*>;
  const auto entry_of = [](Rounds& rounds) {
    return Entry{-rounds.count() * rounds.spent().count(), &rounds};
  };
  std::priority_queue<Entry> queue;
  for (Rounds& rounds : all_rounds) queue.push(entry_of(rounds));
  while (!queue.empty()) {
    Rounds& rounds = *queue.top().second;
    queue.pop();
    open = queue.size() + 1;
    const bool fits =
        clock.elapsed() + rounds.last_round() <= budget && rounds.count() < most_rounds;
    if (rounds.has_minimum() && (!fits || rounds.try_to_settle()) && rounds.try_to_end()) continue;
    run_round(rounds);
    queue.push(entry_of(rounds));
  }

  Measured measured;
  for (Rounds& rounds : all_rounds) measured.measurements.push_back(rounds.finish());
  if (least_time > 1.2 * budget) {
    measured.findings.push_back(
        {FindingCode::budget_exceeded,
         fmt::format("The fewest rounds that give an interval took {:.3g} s, more "
                     "than this benchmark's {:.3g} s of the budget.",
                     least_time.count(), budget.count())});
  }
  return measured;
}

}  // namespace pgokit::bench
