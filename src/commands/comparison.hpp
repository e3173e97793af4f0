// Builds a lineup's variants, and times them on the held-out inputs.
#pragma once

#include <functional>

#include "commands/lineup.hpp"
#include "engine/early_release.hpp"
#include "engine/engine.hpp"
#include "engine/faults.hpp"

namespace pgokit::commands {

// What the variants' profiles were made from.
struct TrainingRecord {
  fs::path plain_profile;
  std::vector<Contribution> contributions;
};

struct ComparisonRequest {
  Lineup lineup;
  std::function<Variant(const std::string&)> trained;  // a variant by name, with its profiles
  std::function<TrainingRecord()> training;            // called only if a variant has a profile
  std::optional<Seconds> budget;
  engine::EarlyRelease* early_release = nullptr;
};

// Adds the samples and findings to `run`, and gives the variants that were timed. A step is
// left out if it fails. Faults are added also if it throws.
std::vector<Variant> compare(engine::Engine& engine, const ComparisonRequest& request, Run& run,
                             std::vector<engine::Fault>& faults);

}  // namespace pgokit::commands
