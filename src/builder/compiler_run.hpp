// Starts the real compiler for pgokit-cc.
#pragma once

#include "process/invocation.hpp"
#include "support/descriptor.hpp"
#include "toolchain/evidence.hpp"

namespace pgokit::builder {

// Set for a compiler, so that a wrapper which it calls in turn does not wait for a second slot.
inline constexpr const char* inside_wrapper_variable = "PGOKIT_IN_WRAPPER";

struct CompilerResult {
  int status = 0;
  toolchain::Evidence evidence;
  Seconds time{};
};

// With our own streams; gives its status. `area` is the folder of the wrappers.
int pass_through(const fs::path& area, process::Invocation invocation);

// Keeps back what it says on stderr, and to a file named {evidence}.
CompilerResult run_compiler(const fs::path& area, process::Invocation invocation);

}  // namespace pgokit::builder
