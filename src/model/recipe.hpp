// What a variant is, in terms that hold for every toolchain and build system.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pgokit {

namespace fs = std::filesystem;

inline constexpr const char* release_variant = "release";
inline constexpr const char* instrumented_variant = "instrumented";
inline constexpr const char* pgo_variant = "pgo";
inline constexpr std::array<std::string_view, 3> built_in_variants = {
    release_variant, instrumented_variant, pgo_variant};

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
  std::optional<Counting> instrument;
  std::optional<ProfileUse> profile;
  std::vector<std::string> user_flags;
};

struct Flags {
  std::vector<std::string> compile;  // C and C++; {build} stands for the build folder
  std::vector<std::string> link;
  std::vector<std::string> rust;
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
