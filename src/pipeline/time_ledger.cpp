#include "pipeline/time_ledger.hpp"

#include <cctype>

#include "support/collections.hpp"

namespace pgokit::pipeline {

void TimeLedger::book() {
  TimeSpent* total = find_by(totals_, &TimeSpent::activity, activity_);
  if (total == nullptr) total = &totals_.emplace_back(TimeSpent{activity_});
  total->time += std::exchange(clock_, Stopwatch()).elapsed();
}

void TimeLedger::stage(Stage stage, const std::string& subject) {
  const std::lock_guard lock(mutex_);
  book();
  activity_ = name_of(stage);
  shown_.stage(stage, subject);
}

std::vector<TimeSpent> TimeLedger::totals() {
  const std::lock_guard lock(mutex_);
  book();
  return totals_;
}

}  // namespace pgokit::pipeline
