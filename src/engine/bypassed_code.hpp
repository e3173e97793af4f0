// Finds project code that is in a build although the compiler wrapper never saw it, so that it has
// none of the variant's flags and can leave no counts. The evidence is the build's own objects,
// each of which names its source.
#pragma once

#include "engine/build.hpp"

namespace pgokit::engine {

// Throws if there is any. `source` is the project's folder.
void require_no_bypassed_code(const Build& build, const fs::path& source);

}  // namespace pgokit::engine
