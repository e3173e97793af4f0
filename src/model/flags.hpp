// What a toolchain makes of a recipe, and which compiler that is.
#pragma once

#include <string>
#include <vector>

#include "support/collections.hpp"
#include "support/shell.hpp"

namespace pgokit {

struct Flags {
  std::vector<std::string> compile;  // C and C++; {build} stands for the build folder
  std::vector<std::string> link;
  std::vector<std::string> rust;
  Environment env;  // of the build

  void add(const Flags& more) {
    append(compile, more.compile);
    append(link, more.link);
    append(rust, more.rust);
    env.insert(more.env.begin(), more.env.end());
  }
};

struct CompilerId {
  std::string family;  // "clang", "gcc" or "rustc"
  std::string version;

  // The part of the version within which profiles carry over.
  std::string series() const {
    return version.substr(0, family == "rustc" ? version.rfind('.') : version.find('.'));
  }
  bool reads_profiles_of(const CompilerId& other) const {
    return family == other.family && series() == other.series();
  }
  std::string text() const { return family + " " + version; }
};

}  // namespace pgokit
