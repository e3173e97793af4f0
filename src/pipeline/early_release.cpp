#include "pipeline/early_release.hpp"

#include "pipeline/building.hpp"

namespace pgokit::pipeline {

EarlyRelease::EarlyRelease(const Session& session) : session_(session) {
  if (builds_at_once(session) == 1) return;
  work_ = std::async(std::launch::async,
                     [build = plan_build(session, release_variant, {},
                                         JobSlots::Urgency::when_idle)] { build.run(); });
}

EarlyRelease::~EarlyRelease() {
  try {
    if (work_.valid()) JobSlots(session_.job_slots(), session_.options.jobs).abandon_idle_work();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): then it runs to its end
  }
}

void EarlyRelease::finish() {
  if (!work_.valid()) return;
  if (work_.wait_for(Seconds(0)) != std::future_status::ready)
    session_.progress.stage(Stage::building, "release");
  std::exchange(work_, {}).wait();
}

}  // namespace pgokit::pipeline
