// What `pgo bisect` finds. A slowdown is the time after over the time before.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/finding.hpp"

namespace pgokit {

struct Slowdown {
  double value = 1;
  double low = 1;
  double high = 1;
};

enum class BisectOutcome { found, unconfirmed, no_difference, faster, inconclusive };

struct Culprit {
  std::string name;
  std::string detail;  // a commit's subject
};

struct Bisection {
  std::string good;
  std::string bad;
  BisectOutcome outcome = BisectOutcome::no_difference;
  std::vector<std::string> candidates;  // the settings that differ
  size_t commits = 0;                   // that were searched
  std::vector<Culprit> culprits;        // only suspects, unless the outcome is `found`
  std::optional<Slowdown> whole;
  std::optional<Slowdown> of_culprits;
  std::optional<Slowdown> without_culprits;
  double share = 0;  // of the whole, in log time
  std::vector<std::string> configurations;
  size_t builds = 0;  // beyond the two ends
  Findings findings;
};

}  // namespace pgokit
