// Proof that a profile was applied: the compiler's own list of the functions that it read counts
// for. Warnings would not do, since -w hides them and none names a function that is gone.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pgokit::toolchain {

struct Evidence {
  std::vector<uint64_t> applied;  // function keys
  std::string diagnostics;        // all else that the compiler said
};

// From the stderr of a compiler that was given its toolchain's evidence flags, and from what it
// wrote to their {evidence}.
Evidence read_evidence(std::string_view errors, std::string_view dump);

}  // namespace pgokit::toolchain
