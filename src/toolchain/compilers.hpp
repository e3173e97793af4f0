#pragma once

#include <optional>
#include <string>

#include "model/recipe.hpp"
#include "support/shell.hpp"

namespace pgokit::toolchain {

// Each is a command, since $CC can be "ccache clang". Its program has an absolute path.
struct Compilers {
  Command cc;
  Command cxx;  // empty where none is installed
  CompilerId id;
};

// Empty arguments mean $CC and $CXX, the other one's sibling, or the best compiler installed.
Compilers find_compilers(std::string cc, std::string cxx);

}  // namespace pgokit::toolchain
