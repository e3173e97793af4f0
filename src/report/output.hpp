#pragma once

#include "model/finding.hpp"
#include "report/document.hpp"
#include "support/json.hpp"

namespace pgokit::report {

// A command's result, for people and for programs.
struct Output {
  Document document;
  Json json;
  std::vector<std::string> settings;  // the flags and build options that they quote
};

// Adds them to both forms.
void add_findings(Output& output, const Findings& findings);

}  // namespace pgokit::report
