// Every build calls the compiler through a script that runs pgokit-cc, which adds the variant's
// flags to real compiles and links. The build system never sees those flags, so they cannot sway
// its probes, replace the project's own flags, or be dropped by a Makefile that sets CFLAGS.
#pragma once

#include "support/files.hpp"
#include "toolchain/compilers.hpp"

namespace pgokit::builder {

// The scripts add nothing until the folder has a plan.
void install_wrappers(const fs::path& folder, const toolchain::Compilers& compilers);

// Makes the scripts $CC and $CXX, and puts them first on PATH under the usual compilers' names.
Environment wrapper_environment(const fs::path& folder, const toolchain::Compilers& compilers);

}  // namespace pgokit::builder
