// What a compile read, so that a later one can tell without a compiler whether it would read the
// same: the files of its depfile, and the absence of any that would now be found in their place.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace pgokit::builder {

// The files that the first rule of a depfile depends on.
std::vector<std::string> prerequisites(std::string_view depfile);

// What the text of a compile's files says about how it may be reused.
struct SourceTraits {
  bool is_repeatable = true;        // it reads no clock, and the assembler reads no file
  bool tests_for_profile = false;   // so its front end differs between variants
  std::vector<std::string> sought;  // by __has_include
};
void add_traits(std::string_view text, SourceTraits& traits);

// Empty if it cannot be read.
std::string content_digest(const fs::path& file);

// The files, in `folders` and beside `files`, that have the name of one of `files` or `sought`.
// Nothing if a precompiled header lies there.
std::optional<std::vector<std::string>> namesakes(const std::vector<std::string>& files,
                                                  const std::vector<std::string>& sought,
                                                  const std::vector<fs::path>& folders);

}  // namespace pgokit::builder
