// When variants may be timed together on one core.
//
// There they take turns every few milliseconds, so each feels the same disturbances, and the ratio
// of their CPU times is far steadier than that of separate runs. But CPU time is the time that a
// user waits only for a program that has one thread and never sleeps.
#pragma once

#include <optional>
#include <string>

#include "model/run.hpp"

namespace pgokit::bench {

// Why the solo runs of these series rule sharing out, if they do. The first is the baseline.
std::optional<std::string> objection_to_sharing(const std::vector<const Series*>& series);

// Whether shared and solo rounds surely give different speed-ups.
bool methods_disagree(const Series& baseline, const Series& variant, size_t family,
                      double min_effect);

}  // namespace pgokit::bench
