#include "commands/bisect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "commands/bisect_experiments.hpp"
#include "commands/ends.hpp"
#include "engine/configurations.hpp"
#include "explain/setting_changes.hpp"
#include "git/repository.hpp"
#include "support/collections.hpp"

namespace pgokit::commands {
namespace {

using explain::Blame;
using explain::Selection;

git::Repository repository_of(const engine::Context& context) {
  return {context.project.source, context.workspace.origins()};
}

// With the commit's full name, so that two names for one commit are no difference.
Variant end_to_bisect(const engine::Context& context, const choice::Catalog& catalog,
                      const std::string& name, const Command& comparison) {
  Variant end = catalog.has(name) ? catalog.untrained(name) : end_named(name, catalog, context);
  Recipe& recipe = end.recipe;
  if (!recipe.prebuilt.empty()) {
    throw UsageError(ErrorCode::cannot_bisect,
                     name + " is prebuilt, so it has no settings to take apart",
                     "Write the options, flags and compiler that it was built with as a variant, "
                     "and bisect that. This shows what the binary tells of them:\n  " +
                         shell_line(comparison));
  }
  if (recipe != recipe.settings()) {
    throw UsageError(ErrorCode::cannot_bisect,
                     name + " is built by pgokit's own recipe, which bisect does not take apart",
                     "Give release, a git revision, or a variant of your own without 'optimize'. "
                     "To see where the time went:\n  " +
                         shell_line(comparison));
  }
  if (!recipe.revision.empty()) recipe.revision = repository_of(context).resolve(recipe.revision);
  return end;
}

struct CommitBlame {
  Blame blame;
  std::vector<std::string> culprits;  // empty text for the uncommitted changes
  size_t searched = 0;
  std::string slow_fork;  // where the two ends' histories part, if the slowdown is there already
};

CommitBlame blame_among(const engine::Context& context, BisectExperiments& experiments,
                        const Recipe& settings, const std::string& first,
                        const std::vector<std::string>& commits) {
  const auto recipe_of = [=](const Selection& selection) {
    Recipe at = settings;
    at.revision = selection.empty() ? first : commits[selection.back()];
    return at;
  };
  experiments.study(recipe_of, commits.size());
  CommitBlame found{
      explain::blame_commit(experiments, commits.size(), context.project.bench.min_effect)};
  found.culprits =
      map_to_vector(found.blame.culprits, [&](size_t index) { return commits[index]; });
  found.searched = commits.size();
  return found;
}

std::string or_head(const std::string& revision) { return revision.empty() ? "HEAD" : revision; }

// Each commit is judged against the one before it in the list. Unless the oldest follows `first`,
// it would answer for all that `first` gained elsewhere, so the list then starts at the fork.
CommitBlame search_first_parents(const engine::Context& context, BisectExperiments& experiments,
                                 const Recipe& settings, const std::string& first,
                                 const std::string& last) {
  const git::Repository repository = repository_of(context);
  std::vector<std::string> commits = repository.commits_between(or_head(first), or_head(last));
  if (last.empty()) commits.emplace_back();
  if (commits.empty()) return {};
  const auto fork = repository.find(commits.front().empty() ? "HEAD" : commits.front() + "^1");
  if (fork == first) return blame_among(context, experiments, settings, first, commits);
  if (fork) commits.insert(commits.begin(), *fork);
  CommitBlame found = blame_among(context, experiments, settings, first, commits);
  if (found.blame.outcome != BisectOutcome::found || found.blame.culprits.front() > 0) return found;

  // If `first` was merged in later, its gain came with it and was lost again.
  const auto lacks_first = [&](const std::string& commit) {
    return first.empty() || !repository.commits_between(or_head(commit), first).empty();
  };
  commits.erase(commits.begin(), std::ranges::partition_point(commits, lacks_first));
  CommitBlame later;
  if (!commits.empty()) {
    later = blame_among(context, experiments, settings, first, commits);
  } else if (fork && found.culprits.size() == 1) {
    later.slow_fork = *fork;
  }
  later.searched = found.searched;
  return later;
}

// From `first` to `last`, with otherwise fixed settings. An empty revision is the source folder.
CommitBlame search_commits(const engine::Context& context, BisectExperiments& experiments,
                           const Recipe& settings, const std::string& first,
                           const std::string& last) {
  CommitBlame found = search_first_parents(context, experiments, settings, first, last);
  if (found.blame.outcome != BisectOutcome::found || found.culprits.size() > 1) return found;

  // A merge keeps the blame only if no commit of the branch that it brought in takes it.
  const git::Repository repository = repository_of(context);
  const std::string merge = found.culprits.front();
  const auto branch = merge.empty() ? std::nullopt : repository.find(merge + "^2");
  const auto fork = branch ? repository.fork_of(merge) : std::nullopt;
  if (!fork) return found;
  const CommitBlame within = search_commits(context, experiments, settings, *fork, *branch);
  found.searched += within.searched;
  if (within.blame.outcome == BisectOutcome::found &&
      within.blame.of_culprits->value > std::sqrt(found.blame.of_culprits->value)) {
    found.culprits = within.culprits;
    found.blame.of_culprits = within.blame.of_culprits;
    found.blame.is_blurred = within.blame.is_blurred;
  }
  return found;
}

std::vector<Culprit> describe_commits(const engine::Context& context,
                                      const std::vector<std::string>& commits) {
  const git::Repository repository = repository_of(context);
  return map_to_vector(commits, [&](const std::string& commit) {
    return commit.empty() ? Culprit{"uncommitted changes"}
                          : Culprit{commit, repository.subject_of(commit)};
  });
}

// The revision's place among the culprits goes to the commit, if one is found.
void narrow_to_commit(const engine::Context& context, BisectExperiments& experiments,
                      const Recipe& settings, const std::string& from, Blame& blame,
                      Bisection& result) {
  const CommitBlame found = search_commits(context, experiments, settings, from, settings.revision);
  result.commits = found.searched;
  if (!found.slow_fork.empty()) {
    result.findings.push_back(
        {FindingCode::gain_on_good_side,
         fmt::format("No commit of {0} brought the slowdown in: it is there already at {1}, where "
                     "the histories part. The gain is on the side of {2}. `{3}` shows where.",
                     result.bad, git::short_name(found.slow_fork), result.good,
                     shell_line({"pgo", "diff", git::short_name(found.slow_fork), result.good}))});
    return;
  }
  if (found.blame.outcome != BisectOutcome::found) {
    result.findings.push_back(
        {FindingCode::no_single_commit,
         found.searched == 0 ? "The bad revision is older than the good one, so no commit "
                               "brought the slowdown in."
                             : "No single commit could be shown to account for the slowdown."});
    return;
  }
  const std::vector<Culprit> commits = describe_commits(context, found.culprits);
  result.culprits.insert(result.culprits.erase(result.culprits.begin()), commits.begin(),
                         commits.end());
  blame.of_culprits = found.blame.of_culprits;
  blame.is_blurred |= found.blame.is_blurred;
  blame.without_culprits.reset();
}

void conclude(const Blame& blame, double min_effect, Bisection& result) {
  result.outcome = blame.outcome;
  result.whole = blame.whole;
  result.of_culprits = blame.of_culprits;
  result.without_culprits = blame.without_culprits;
  result.share = blame.share();
  if (blame.is_blurred) {
    result.findings.push_back({FindingCode::not_separable,
                               "The builds that would tell these apart fail, so some of them may "
                               "be harmless."});
  }
  if (blame.without_culprits && blame.without_culprits->low > 1 + min_effect) {
    result.findings.push_back({FindingCode::another_cause,
                               "The other changes slow it too. Remove these from the variant, and "
                               "bisect again."});
  }
}

}  // namespace

Bisection bisect(const Options& options, Progress& progress, const std::string& good,
                 const std::string& bad) {
  engine::Engine engine(load_project(options), options.engine, progress);
  const engine::Context& context = engine.context;
  engine::require_workloads(context.project, Phase::eval);
  const choice::Catalog catalog(context.project, engine.toolchains);
  const Variant good_end = end_to_bisect(context, catalog, good, {"pgo", "diff", good, bad});
  const Variant bad_end = end_to_bisect(context, catalog, bad, {"pgo", "diff", good, bad});
  const Recipe& first = good_end.recipe;
  const Recipe& last = bad_end.recipe;
  const explain::SettingChanges changes(first, last);
  Bisection result{.good = good, .bad = bad, .candidates = changes.names()};
  const size_t count = result.candidates.size();
  if (count == 0) return result;

  BisectExperiments experiments(engine, good_end, bad_end);
  experiments.study(
      [&](const Selection& selection) {
        return selection.size() == count ? last
               : selection.empty()       ? first
                                         : changes.applied(selection);
      },
      count);
  Blame blame = explain::blame_settings(experiments, count, context.project.bench.min_effect);
  for (const size_t change : blame.culprits) result.culprits.push_back({result.candidates[change]});
  if (blame.outcome == BisectOutcome::found && changes.is_revision(blame.culprits.front())) {
    const bool is_all = blame.culprits.size() == count;
    narrow_to_commit(context, experiments, is_all ? last : changes.applied(blame.culprits),
                     first.revision, blame, result);
  }
  conclude(blame, context.project.bench.min_effect, result);
  result.configurations = experiments.configurations();
  result.builds = experiments.builds_beyond_ends();
  append(result.findings, experiments.findings());
  return result;
}

}  // namespace pgokit::commands
