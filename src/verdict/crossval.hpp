// What a profile does for configurations that it was not trained on.
#pragma once

#include "verdict/analysis.hpp"

namespace pgokit::verdict {

// The names of cross-validation's variants.
inline constexpr const char* trained_on_all = "all";
std::string trained_only_on(size_t group);
std::string trained_without(size_t group);

struct CrossvalCell {
  stats::Interval speedup;
  stats::Outcome outcome = stats::Outcome::inconclusive;
};

// Each row has one cell for each group; a cell is empty where nothing was timed.
using CrossvalRow = std::vector<std::optional<CrossvalCell>>;

struct Crossval {
  std::vector<Group> groups;
  std::vector<CrossvalRow> train_on_one;  // a row for each group, or none
  CrossvalRow leave_one_out;              // likewise
  CrossvalRow train_on_all;
  std::string expectation;
  std::vector<std::string> to_add;  // groups that lose unless they are trained on
  std::string advice;
  Findings findings;
};

Crossval cross_validate(const Run& run);

}  // namespace pgokit::verdict
