// Fits what pgokit adds to a link to that link: to its word size and C library, and to a driver
// other than the C compiler's.
#pragma once

#include "support/files.hpp"
#include "support/shell.hpp"

namespace pgokit::builder {

// Replaces each of our runtime objects in `words` by one for the target that `link` names, if any.
void fit_runtime_objects(const fs::path& area, const Command& link, Command& words);

// Of our link `flags`, what any GCC-style driver takes, with the C compiler's profile runtime.
Command flags_for_other_driver(const fs::path& area, const Command& link, const Command& flags);

}  // namespace pgokit::builder
