#include "engine/stage_times.hpp"

#include <cctype>

#include "support/collections.hpp"

namespace pgokit::engine {

void StageTimes::add_elapsed() {
  TimeSpent* total = find_by(totals_, &TimeSpent::activity, name_of(stage_));
  if (total == nullptr) total = &totals_.emplace_back(TimeSpent{name_of(stage_)});
  total->time += std::exchange(clock_, Stopwatch()).elapsed();
}

void StageTimes::stage(Stage stage, const std::string& subject) {
  const std::lock_guard lock(mutex_);
  add_elapsed();
  stage_ = stage;
  shown_.stage(stage, subject);
}

std::vector<TimeSpent> StageTimes::totals() {
  const std::lock_guard lock(mutex_);
  add_elapsed();
  return totals_;
}

}  // namespace pgokit::engine
