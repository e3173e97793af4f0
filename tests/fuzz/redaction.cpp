// Any text in a run that is about to be published.
#include "fuzz/fuzz.hpp"
#include "report/privacy.hpp"
#include "support/text.hpp"

namespace pgokit::fuzz {

void take(std::string_view input) {
  const std::string secret = "hunter2-token";
  const std::string text = std::string(input) + " " + secret;
  Run run{.kind = RunKind::commands};
  run.variants = {{.name = text}, {.name = std::string(input)}};
  run.measurements = {{.configuration = std::string(input)}};
  run.findings = {{FindingCode::drift, text}};
  report::Redactor({{secret, "$TOKEN"}, {"/work/tree", "."}}, run).redact(run);
  require(!contains(run.variants[0].name, secret) && !contains(run.findings[0].message, secret),
          "a private word is taken out");
}

}  // namespace pgokit::fuzz
