#pragma once

#include "model/build_facts.hpp"
#include "support/files.hpp"

namespace pgokit::explain {

// What a program, and those of its own `libraries` that it links, tell of themselves. Where the
// program is absent or a script, that is all of the libraries.
BuildFacts binary_facts(const fs::path& program, const std::vector<fs::path>& libraries = {});

}  // namespace pgokit::explain
