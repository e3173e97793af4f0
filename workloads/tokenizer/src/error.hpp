#pragma once

#include <stdexcept>

namespace tok {

// A file or a text that cannot be used. The message is meant for the user.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace tok
