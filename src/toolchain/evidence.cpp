#include "toolchain/evidence.hpp"

#include <algorithm>
#include <array>

#include "profile/profile.hpp"
#include "support/text.hpp"

namespace pgokit::toolchain {
namespace {

constexpr std::string_view function_line = "Dump Function ";
constexpr std::string_view before_hash = " Hash: ";
constexpr std::array<std::string_view, 4> detail_lines = {"pgo-view-raw-counts: ", "  Number of ",
                                                          "  BB: ", "  Edge "};

}  // namespace

Evidence separate_evidence(std::string_view errors) {
  Evidence evidence;
  for (std::string_view line : split(errors, "\n")) {
    if (line.starts_with(function_line) && contains(line, before_hash)) {
      line.remove_prefix(function_line.size());
      const size_t name_end = line.rfind(before_hash);
      const uint64_t shape = std::stoull(std::string(line.substr(name_end + before_hash.size())));
      evidence.applied.push_back(profile::function_key(line.substr(0, name_end), shape));
    } else if (std::ranges::none_of(detail_lines,
                                    [&](auto start) { return line.starts_with(start); })) {
      evidence.diagnostics.append(line).append("\n");
    }
  }
  return evidence;
}

}  // namespace pgokit::toolchain
