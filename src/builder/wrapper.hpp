// The body of pgokit-cc; see wrapper_scripts.hpp. Each gives the compiler's exit status.
#pragma once

#include "support/files.hpp"
#include "support/shell.hpp"

namespace pgokit::builder {

int wrap_c_compiler(const fs::path& area, const Command& compiler, Command arguments);

// For a driver whose compiles are not ours, such as gfortran, but which may link our objects.
int wrap_other_driver(const fs::path& area, const Command& driver, Command arguments);

// `command` starts with rustc, as Cargo passes it to a RUSTC_WRAPPER.
int wrap_rustc(const fs::path& area, Command command);

}  // namespace pgokit::builder
