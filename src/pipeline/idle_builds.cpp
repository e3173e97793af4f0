#include "pipeline/idle_builds.hpp"

#include "pipeline/recipes.hpp"
#include "support/text.hpp"

namespace pgokit::pipeline {

IdleBuilds::IdleBuilds(const Session& session, const std::vector<std::string>& names)
    : session_(session) {
  if (builds_at_once(session) == 1) return;
  std::vector<builder::VariantBuild> builds;
  for (const std::string& name : names) {
    const auto* own = find_by(session.project.variants, &VariantSettings::name, name);
    const bool is_plain = own != nullptr && !own->optimize && own->prebuilt.empty();
    if (!is_plain && name != release_variant) continue;
    names_.push_back(name);
    builds.push_back(
        plan_build(session, name, recipe_of(session, name), JobSlots::Urgency::when_idle));
  }
  work_ = std::async(std::launch::async, [builds = std::move(builds)] {
    for (const builder::VariantBuild& build : builds) build.run();
  });
}

IdleBuilds::~IdleBuilds() {
  try {
    if (work_.valid()) JobSlots(session_.job_slots(), session_.options.jobs).abandon_idle_work();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): then they run to their end
  }
}

void IdleBuilds::finish() {
  if (!work_.valid()) return;
  if (work_.wait_for(Seconds(0)) != std::future_status::ready)
    session_.progress.stage("Building " + some_of(names_));
  std::exchange(work_, {}).wait();
}

}  // namespace pgokit::pipeline
