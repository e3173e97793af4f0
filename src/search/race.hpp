// The samples of candidates that were timed together, on training inputs.
#pragma once

#include "model/candidate.hpp"
#include "model/run.hpp"
#include "stats/estimate.hpp"

namespace pgokit::search {

struct Race {
  std::vector<Measurement> measurements;

  // The weighted geometric mean of `candidate`'s speed-up over `other`.
  stats::Interval speedup(const Candidate& candidate, const Candidate& other) const;

  // Surely faster, and by enough to be worth a longer recipe.
  bool beats(const Candidate& candidate, const Candidate& other) const;

  // The configurations on which it is slower than release.
  std::vector<std::string> losses(const Candidate& candidate) const;
  // Its least speed-up over release.
  double worst(const Candidate& candidate) const;
};

}  // namespace pgokit::search
