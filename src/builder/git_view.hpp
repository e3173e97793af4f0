// Makes a copy of the source look like its checkout to git, since many builds ask git for their
// version. The copy has its own HEAD and index, so nothing done there disturbs the user's.
#pragma once

#include "builder/build_watch.hpp"

namespace pgokit::builder {

// Does nothing unless `original` is the top of a checkout or of a submodule.
void add_git_view(const fs::path& original, const fs::path& copy, BuildWatch& watch);

}  // namespace pgokit::builder
