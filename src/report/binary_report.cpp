#include "report/binary_report.hpp"

#include "support/text.hpp"

namespace pgokit::report {

Output describe(const BinaryTraits& traits) {
  std::vector<std::string> kinds;
  if (traits.instrumented) kinds.emplace_back("instrumented");
  if (!traits.stamp.empty()) kinds.emplace_back("pgo");
  if (traits.bolted) kinds.emplace_back("bolt");
  std::string text = join(kinds, ", ");
  if (!traits.stamp.empty()) text += ": built with the profile " + traits.stamp;
  if (kinds.empty()) {
    kinds = {"unknown"};
    text = "unknown: nothing in it tells. Other tools' optimised builds carry no mark.";
  }
  Output output{{{"", {Paragraph{text}}}}, {{"kind", "binary"}, {"build", kinds}}};
  if (!traits.stamp.empty()) output.json["profile"] = traits.stamp;
  return output;
}

}  // namespace pgokit::report
