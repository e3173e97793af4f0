// How much a command may write to a file or a folder. Its supervisor looks a few times a second,
// and stops it past that.
#pragma once

#include <cstdint>

#include "support/files.hpp"

namespace pgokit::process {

struct SizeLimit {
  fs::path path;
  uintmax_t bytes = 0;
  uintmax_t files = UINTMAX_MAX;

  bool is_exceeded() const;
};

}  // namespace pgokit::process
