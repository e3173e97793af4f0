#include "engine/early_release.hpp"
#include "recipe/names.hpp"

namespace pgokit::engine {

EarlyRelease::EarlyRelease(const Context& context, const Builds& builds) : context_(context) {
  if (!builds.may_build_release_early()) return;
  work_ = std::async(
      std::launch::async,
      [build = builds.plan({release_variant, {}}, JobSlots::Urgency::when_idle)] { build.run(); });
}

EarlyRelease::~EarlyRelease() {
  try {
    if (work_.valid()) JobSlots(context_.job_slots(), context_.options.jobs).abandon_idle_work();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): then it runs to its end
  }
}

void EarlyRelease::finish() {
  if (!work_.valid()) return;
  if (work_.wait_for(Seconds(0)) != std::future_status::ready)
    context_.progress.stage(Stage::building, "release");
  std::exchange(work_, {}).wait();
}

}  // namespace pgokit::engine
