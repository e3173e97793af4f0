#pragma once

#include <optional>
#include <string>

#include "model/flags.hpp"
#include "recipe/recipe.hpp"
#include "support/shell.hpp"

namespace pgokit::toolchain {

struct RustInstallation {
  fs::path sysroot;
  std::string host;
  std::string llvm_major;
};

// Each is a command, since $CC can be "ccache clang". Its program has an absolute path.
struct Compilers {
  Command cc;
  Command cxx;  // empty where none is installed
  CompilerId c_id;
  std::optional<RustInstallation> rust;
  CompilerId id;  // of the one that makes the profile: rustc, if it is there
};

// Empty arguments mean $CC and $CXX, the other one's sibling, or the best compiler installed.
Compilers find_compilers(std::string cc, std::string cxx);

// Adds the rustc that Cargo would use in `source`.
void add_rustc(Compilers& compilers, const fs::path& source);

// Changes whenever the file is replaced.
std::string version_of(const fs::path& program);
std::string fingerprint(const Compilers& compilers);

// False of a script, or a launcher that we do not know, which may add options of its own.
bool does_only_as_told(const Compilers& compilers);

// Where a compile and a link are both rustc's work, so are these.
void add_user_flags(const Compilers& compilers, const std::vector<std::string>& words,
                    Flags& flags);
void add_link_flags(const Compilers& compilers, const std::vector<std::string>& words,
                    Flags& flags);

}  // namespace pgokit::toolchain
