#include "commands/gated_run.hpp"

#include "verdict/analysis.hpp"

namespace pgokit::commands {

GatedRun pass_gate(Run run, const WhyShut& why_shut) {
  const verdict::Analysis analysis = verdict::analyse(run);
  if (analysis.verdict != verdict::Verdict::ship) return {std::move(run)};
  const auto reason = why_shut(run, analysis.chosen);
  if (reason) {
    run.findings.push_back(
        {FindingCode::gate_shut, "This run does not pass the gate, because " + *reason + "."});
  }
  return {std::move(run), !reason};
}

}  // namespace pgokit::commands
