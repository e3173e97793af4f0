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
  // What a build gets that calls a compiler by one of these names, in place of `cc` or `cxx`.
  std::map<std::string, Command> by_name;
};

// Empty arguments mean $CC and $CXX, the other one's sibling, or the best compiler installed.
Compilers find_compilers(std::string cc, std::string cxx);

// False if `find_compilers` would pick one.
bool names_a_compiler(const std::string& cc, const std::string& cxx);

// What a project builds with when pgo is not there: `cc`, or whichever compiler it calls by name.
// Nothing if there is no `cc`, or if every name leads to `picked` anyway.
std::optional<Compilers> find_own_compilers(const Compilers& picked);

CompilerId identify(Command compiler);

// The newest Clang that pgo can train with, as a name on PATH; or else "cc".
std::string best_compiler();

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
