#include "pipeline/time_ledger.hpp"

#include <cctype>

#include "support/collections.hpp"

namespace pgokit::pipeline {

void TimeLedger::book() {
  TimeSpent* total = find_by(totals_, &TimeSpent::activity, activity_);
  if (total == nullptr) total = &totals_.emplace_back(TimeSpent{activity_});
  total->time += std::exchange(clock_, Stopwatch()).elapsed();
}

void TimeLedger::stage(const std::string& name) {
  const std::lock_guard lock(mutex_);
  book();
  activity_ = name.substr(0, name.find(' '));
  activity_.front() = static_cast<char>(std::tolower(activity_.front()));

  shown_.stage(name);
}

std::vector<TimeSpent> TimeLedger::totals() {
  const std::lock_guard lock(mutex_);
  book();
  return totals_;
}

}  // namespace pgokit::pipeline
