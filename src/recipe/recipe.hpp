// One value describes every build, pgokit's and the user's alike, in terms that hold for every
// toolchain and build system. An empty recipe is the project's own release build.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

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

enum class Lto { none, thin, full };

// Flags for the compiles of some source files.
struct CompileEdit {
  std::string files;  // a glob, which may match any tail of a source's path
  Command flags;

  bool operator==(const CompileEdit&) const = default;
};

// A change to the links of some programs or shared libraries.
struct LinkEdit {
  std::string program;  // a glob for the name of the link's output
  Command flags;
  std::vector<fs::path> objects;      // go first; relative to the project's folder
  std::vector<std::string> replaced;  // libraries that are left out, such as "z" for -lz or libz.a

  bool operator==(const LinkEdit&) const = default;
};

// How a profile is made from the counts of the training configurations.
struct ProfileSpec {
  bool has_second_round = false;  // a context-sensitive profile, taken after inlining
  bool is_summed = false;         // the configurations' counts are not normalised
  // Factors on configurations' weights. These are trained on even if a pairwise cover omits them.
  std::map<std::string, double> weights;
  // Configurations whose hottest functions are compiled without the profile.
  std::vector<std::string> withheld;
  // If not empty, the only configurations whose counts are used.
  std::vector<std::string> only;

  bool operator==(const ProfileSpec&) const = default;
};

// What training made of a recipe. Each file's name holds the digest of its contents.
struct TrainedFiles {
  fs::path profile;
  fs::path bolt_profile;
  Counting counting = Counting::plain;
  bool protect_untrained = true;

  bool operator==(const TrainedFiles&) const = default;
};

struct Recipe {
  // The settings, which add to or replace those of [build].
  std::string revision;
  fs::path prebuilt;    // a program or package, in place of any build
  std::string program;  // within that package
  std::string cc;
  std::string cxx;
  Command args;
  Command flags;
  Command link_flags;
  std::vector<CompileEdit> compile_edits;
  std::vector<LinkEdit> link_edits;
  uint32_t layout_seed = 0;  // any other moves the code, and changes nothing else

  // The steps, which are what the search chooses among.
  std::optional<ProfileSpec> profile;
  Lto lto = Lto::none;
  std::vector<std::string> tunings;  // see toolchain/tunings.hpp
  bool bolt = false;

  std::optional<Counting> instrument;  // with a profile as well: after inlining
  bool is_only_timed = false;          // so its static libraries need not be fit to ship
  TrainedFiles trained;

  bool operator==(const Recipe&) const = default;

  // Identifies the build, with its profiles. Manifests store it, so it must never change.
  std::string digest() const;

  bool has_lto() const { return lto != Lto::none; }
  bool has_steps() const { return profile || has_lto() || !tunings.empty() || bolt; }
  bool uses_profile() const { return !trained.profile.empty(); }
  bool needs_training() const { return profile || bolt; }

  // Each gives a changed copy.
  Recipe with_steps_of(const Recipe& other) const;
  Recipe settings() const;
  Recipe untrained() const;
  Recipe only_timed() const;
  Recipe with_profile() const;
  Recipe with_lto(Lto kind) const;
  Recipe with_tuning(const std::string& name) const;
  Recipe with_second_round() const;
  Recipe with_bolt() const;
  Recipe with_layout(uint32_t seed) const;
};

// A recipe, and what to call it in reports, logs and .pgo/build/.
struct Variant {
  std::string name;
  Recipe recipe;
  bool is_own = false;  // defined by the user
};

}  // namespace pgokit
