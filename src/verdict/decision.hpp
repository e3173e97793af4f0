#pragma once

#include "verdict/analysis.hpp"

namespace pgokit::verdict {

struct Judged {
  Verdict verdict = Verdict::inconclusive;
  std::string reason;
  bool is_harmful = false;  // held for being worse than the baseline, not just for being no better
};

// The verdict that one variant would get.
Judged judge(const Analysis& analysis, const Overall& variant);

// Sets the chosen variant, the verdict and its reason from the comparisons.
void decide(Analysis& analysis);

}  // namespace pgokit::verdict
