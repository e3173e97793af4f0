#include "report/output.hpp"

#include "model/json.hpp"
#include "support/collections.hpp"

namespace pgokit::report {

void add_findings(Output& output, const Findings& findings) {
  output.json["findings"] = findings;
  if (findings.empty()) return;
  output.document.push_back({"Findings", {List{map_to_vector(findings, &Finding::message)}}});
}

}  // namespace pgokit::report
