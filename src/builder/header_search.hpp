// Where a compile looks for headers. Its options name only some of the folders: the environment
// adds others, and the compiler finds the rest, which a newly installed package can change.
#pragma once

#include "builder/compile_options.hpp"

namespace pgokit::builder {

struct HeaderSearch {
  std::vector<fs::path> folders;
  std::string setup;  // all that the compiler says of itself, its configuration files included
};

// Nothing if the compiler does not tell. It is asked once in a build, for each language and target.
std::optional<HeaderSearch> header_search(const fs::path& area, const Command& compiler,
                                          const SingleCompile& compile);

// To be called before each build.
void forget_header_searches(const fs::path& area);

}  // namespace pgokit::builder
