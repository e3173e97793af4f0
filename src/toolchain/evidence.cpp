#include "toolchain/evidence.hpp"

#include <algorithm>
#include <array>

#include "profile/profile.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::toolchain {
namespace {

uint64_t number_after(std::string_view line, std::string_view label) {
  return std::stoull(std::string(line.substr(line.rfind(label) + label.size())));
}

// "Dump Function NAME Hash: N", among other lines about each function.
void read_llvm(std::string_view errors, Evidence& evidence) {
  constexpr std::string_view start = "Dump Function ";
  constexpr std::string_view hash = " Hash: ";
  constexpr std::array<std::string_view, 4> details = {"pgo-view-raw-counts: ", "  Number of ",
                                                       "  BB: ", "  Edge "};
  for (std::string_view line : split(errors, "\n")) {
    if (line.starts_with(start) && contains(line, hash)) {
      line.remove_prefix(start.size());
      evidence.applied.push_back(
          profile::function_key(line.substr(0, line.rfind(hash)), number_after(line, hash)));
    } else if (std::ranges::none_of(details,
                                    [&](auto detail) { return line.starts_with(detail); })) {
      evidence.diagnostics.append(line).append("\n");
    }
  }
}

// ";; Function NAME (SYMBOL, funcdef_no=N, ...", and later whether it has feedback. The line
// "M edge counts read" proves nothing: a changed function reads zeros.
void read_gcc(std::string_view dump, Evidence& evidence) {
  constexpr std::string_view number = ", funcdef_no=";
  // By its number, and by its name alone: the profile has one or the other.
  std::vector<uint64_t> keys;
  for (const std::string_view line : split(dump, "\n")) {
    if (line.starts_with(";; Function ") && contains(line, number)) {
      const std::string_view head = line.substr(0, line.rfind(number));
      const std::string_view name = head.substr(head.find_last_of("(*") + 1);
      keys = {profile::function_key(name, number_after(line, number) + 1),
              profile::function_key(name, 0)};
    } else if (line.starts_with(" Profile feedback for function is available")) {
      append(evidence.applied, keys);
    }
  }
}

}  // namespace

Evidence read_evidence(std::string_view errors, std::string_view dump) {
  Evidence evidence;
  read_llvm(errors, evidence);
  read_gcc(dump, evidence);
  return evidence;
}

}  // namespace pgokit::toolchain
