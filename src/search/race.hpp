// The samples of candidates that were timed together, on training inputs.
#pragma once

#include "model/run.hpp"
#include "recipe/recipe.hpp"
#include "stats/estimate.hpp"

namespace pgokit::search {

struct Race {
  std::vector<Recipe> field;  // each measurement has a series for each, in this order
  std::vector<Measurement> measurements;

  // The weighted geometric mean of `candidate`'s speed-up over `other`.
  stats::Interval speedup(const Recipe& candidate, const Recipe& other) const;
  // Surely faster, and by enough to be worth a longer recipe.
  bool beats(const Recipe& candidate, const Recipe& other) const;
  // The configurations on which it is slower than release.
  std::vector<std::string> losses(const Recipe& candidate) const;
  // Its least speed-up over release.
  double worst(const Recipe& candidate) const;

 private:
  const Series& series_of(const Measurement& measurement, const Recipe& candidate) const;
  bool is_slower_on_average(const Measurement& measurement, const Recipe& candidate,
                            const Recipe& other) const;
  stats::Estimate log_speedup(const Measurement& measurement, const Recipe& candidate,
                              const Recipe& other) const;
};

}  // namespace pgokit::search
