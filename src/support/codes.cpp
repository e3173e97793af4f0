#include <algorithm>

#include "support/error_code.hpp"
#include "support/finding_code.hpp"

namespace pgokit {
namespace {

std::vector<std::string> hyphenated(std::vector<std::string> names) {
  for (std::string& name : names) std::ranges::replace(name, '_', '-');
  return names;
}

}  // namespace

#define PGOKIT_SPELLING(name) #name,

const std::vector<std::string>& error_names() {
  static const auto names = hyphenated({PGOKIT_ERROR_CODES(PGOKIT_SPELLING)});
  return names;
}

const std::vector<std::string>& finding_names() {
  static const auto names = hyphenated({PGOKIT_FINDING_CODES(PGOKIT_SPELLING) "unknown"});
  return names;
}

const std::string& name_of(ErrorCode code) { return error_names().at(static_cast<size_t>(code)); }

const std::string& name_of(FindingCode code) {
  return finding_names().at(static_cast<size_t>(code));
}

FindingCode finding_named(const std::string& name) {
  const auto& names = finding_names();
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? FindingCode::unknown
                              : static_cast<FindingCode>(found - names.begin());
}

}  // namespace pgokit
