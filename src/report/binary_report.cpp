#include "report/binary_report.hpp"

#include "model/build_facts_json.hpp"
#include "report/differences.hpp"
#include "report/quantities.hpp"
#include "support/text.hpp"

namespace pgokit::report {

namespace {

List list_of(const BuildFacts& facts) {
  List list;
  const auto add = [&](const std::string& label, const std::string& text) {
    if (!text.empty()) list.items.push_back(label + ": " + text);
  };
  add("needs", describe_needs(facts.needs));
  add("its level comes from", facts.needs.level_reason);
  add("compiler", facts.compiler);
  add("recorded flags", join(facts.compile_flags, " "));
  add("libraries", join(facts.libraries, ", "));
  add("code size", format_quantity(static_cast<double>(facts.code_bytes), "B"));
  return list;
}

}  // namespace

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
  Output output{{{"", {Paragraph{text}, list_of(traits.facts)}}},
                {{"kind", "binary"}, {"build", kinds}, {"facts", traits.facts}}};
  if (!traits.stamp.empty()) output.json["profile"] = traits.stamp;
  return output;
}

}  // namespace pgokit::report
