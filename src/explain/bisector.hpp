// Finds which of the changes from a good build to a bad one account for the slowdown.
//
// A binary search finds the shortest prefix of the changes that is slow, whose last change is thus
// needed. If the changes found so far are not slow by themselves, they stay applied while the
// search runs again on the shorter prefix. So one cause among n costs log2(n) + 1 builds, and two
// that only hurt together twice that. Builds that fail are stepped around. The answer is then
// measured afresh, since the measurements that chose it favour it.
#pragma once

#include <optional>
#include <vector>

#include "model/bisection.hpp"

namespace pgokit::explain {

// The changes that are applied to the good end, by index, in rising order.
using Selection = std::vector<size_t>;

class Experiments {
 public:
  virtual ~Experiments() = default;

  // A new measurement, for twice as long with each step of `effort`. Nothing if `after` fails to
  // build or run; `before` is known to work.
  virtual std::optional<Slowdown> measure(const Selection& before, const Selection& after,
                                          int effort) = 0;
};

struct Blame {
  BisectOutcome outcome = BisectOutcome::no_difference;
  Selection culprits;
  bool is_blurred = false;  // builds that fail keep some of them from being told apart
  std::optional<Slowdown> whole;
  std::optional<Slowdown> of_culprits;
  std::optional<Slowdown> without_culprits;

  // Of the whole slowdown, in log time, so that the shares of causes add up.
  double share() const;
};

// Among settings, any subset of which can be applied.
Blame blame_settings(Experiments& experiments, size_t count, double min_effect);

// Among commits, each of which includes those before it.
Blame blame_commit(Experiments& experiments, size_t count, double min_effect);

}  // namespace pgokit::explain
