#include "toolchain/evidence.hpp"

#include <algorithm>
#include <array>

#include "profile/profile.hpp"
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
  uint64_t function = 0;
  for (const std::string_view line : split(dump, "\n")) {
    if (line.starts_with(";; Function ") && contains(line, number)) {
      const std::string_view head = line.substr(0, line.rfind(number));
      function = profile::function_key(head.substr(head.find_last_of("(*") + 1),
                                       number_after(line, number) + 1);
    } else if (line.starts_with(" Profile feedback for function is available")) {
      evidence.applied.push_back(function);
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
