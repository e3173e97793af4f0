#pragma once

#include <functional>
#include "model/run.hpp"

namespace pgokit::commands {

struct GatedRun {
  Run run;
  bool passes = false;  // looked into only with --gate
};

// Given a run and the variant that it would ship. Nothing if the gate is open.
using WhyShut = std::function<std::optional<std::string>(const Run&, const std::string&)>;

// A run whose verdict is `ship` passes, or else gets a finding that says why not.
GatedRun pass_gate(Run run, const WhyShut& why_shut);

}  // namespace pgokit::commands
