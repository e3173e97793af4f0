#include "commands/history.hpp"

#include "report/run_json.hpp"
#include "store/run_database.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"

namespace pgokit::commands {
namespace {

constexpr int runs_listed = 50;
constexpr size_t runs_in_a_report = 20;

bool have_one_subject(const Run& first, const Run& second) {
  if (first.kind == RunKind::project) return first.project == second.project;
  return std::ranges::equal(first.variants, second.variants, {}, &VariantRecord::name,
                            &VariantRecord::name);
}

}  // namespace

std::vector<report::PastRun> History::latest() const {
  return map_to_vector(store::list_runs(database_, {.most = runs_listed}),
                       [&](const Run& listed) { return concluded(listed); });
}

std::vector<report::PastRun> History::leading_to(const Run& run) const {
  std::vector<report::PastRun> runs;
  for (const Run& listed : store::list_runs(database_, {runs_listed, {run.kind}, run.id})) {
    if (runs.size() < runs_in_a_report && have_one_subject(run, listed))
      runs.push_back({listed, {}});
  }
  if (runs.size() < 2) return {};
  for (report::PastRun& each : runs) each = concluded(each.run);
  return runs;
}

std::optional<Run> History::crossval_for(const Run& run) const {
  if (run.kind != RunKind::project) return std::nullopt;
  std::vector<Run> listed = store::list_runs(database_, {runs_listed, {RunKind::crossval}});
  std::erase_if(listed, [&](const Run& each) { return each.project != run.project; });
  if (listed.empty()) return std::nullopt;
  const Run* of_its_commit = find_by(listed, &Run::commit, run.commit);
  return store::load_run(database_,
                         of_its_commit == nullptr ? listed.front().id : of_its_commit->id);
}

report::PastRun History::concluded(const Run& listed) const {
  if (listed.kind == RunKind::crossval) return {listed, {}};
  if (auto kept = store::load_conclusion(database_, listed.id, version_))
    return {listed, std::move(*kept)};
  const Run run = store::load_run(database_, listed.id);
  const Json conclusion = report::conclusion_json(verdict::analyse(run));
  try {
    store::save_conclusion(database_, run.id, version_, conclusion);
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): a read-only database is only slower
  }
  return {listed, conclusion};
}

}  // namespace pgokit::commands
