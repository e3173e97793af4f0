#pragma once

#include "pipeline/building.hpp"
#include "train/trainer.hpp"

namespace pgokit::pipeline {

// A phase's configurations, with the cases of benchmark harnesses, that --only selects.
std::vector<Configuration> configurations_for(const Session& session, Phase phase,
                                              const Variant& variant);

// Throws if no workload takes part in `phase`.
void require_workloads(const Session& session, Phase phase);

struct Collected {
  train::Training training;
  Counting counting = Counting::plain;
};

// Builds and runs the instrumented variant, with the cheapest counters that count rightly.
Collected collect_profiles(const Session& session);

// For each configuration, how much of it runs in code that the stored profile never reached.
std::vector<std::optional<Coverage>> measure_coverage(
    const Session& session, const Variant& instrumented,
    const std::vector<Configuration>& configurations);

// `pgo train`.
TrainResult train(const Session& session);

}  // namespace pgokit::pipeline
