#pragma once

#include <string>

#include "support/json.hpp"

namespace pgokit::report {

// Fills in one of the Mustache files of templates/. {{name}} is escaped for HTML and SVG.
std::string fill(const std::string& file, const Json& values);

}  // namespace pgokit::report
