// A run's time ends with its command. One that leaves its work running would seem fast.
#pragma once

#include "process/invocation.hpp"
#include "runner/subject.hpp"

namespace pgokit::bench {

// Of one subject's runs of one configuration.
class BackgroundCheck {
 public:
  // Throws once so many runs have left work behind that a speed-up would be wrong.
  void add(const Configuration& configuration, const runner::Subject& subject,
           const process::Result& result);

 private:
  int runs_ = 0;
  int outlived_runs_ = 0;
};

}  // namespace pgokit::bench
