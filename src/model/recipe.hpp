// What a variant is, in terms that hold for every toolchain and build system.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/candidate.hpp"
#include "support/shell.hpp"

namespace pgokit {

namespace fs = std::filesystem;

// How an instrumented program keeps its counts, cheapest first. Training moves to the next one
// when it sees that the last lost counts.
enum class Counting {
  plain,
  atomic,      // right with threads
  continuous,  // also survives any death, but records no indirect-call targets
};

struct ProfileUse {
  fs::path file;
  Counting counting = Counting::plain;
  bool protect_untrained = true;
};

struct Recipe {
  std::optional<Counting> instrument;  // with a profile as well: after inlining
  std::optional<ProfileUse> profile;
  std::vector<std::string> steps;
  fs::path bolt_profile;
  std::string owner;      // the user's variant whose settings apply, if any
  bool is_only_timed = false;  // only timed, so its static libraries need not be fit to ship
};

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
  std::string text() const { return family + " " + version; }
};

}  // namespace pgokit
