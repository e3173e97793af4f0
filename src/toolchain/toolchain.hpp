// What pgokit needs from a family of compilers. It knows nothing of build systems: its flags reach
// the compiler through the wrapper in builder/.
#pragma once

#include <memory>
#include <set>

#include "model/finding.hpp"
#include "model/flags.hpp"
#include "profile/profile.hpp"
#include "recipe/recipe.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/tunings.hpp"

namespace pgokit::toolchain {

struct ScaledProfile {
  fs::path file;
  uint64_t multiplier = 1;
};

class Toolchain {
 public:
  explicit Toolchain(Compilers compilers) : compilers_(std::move(compilers)) {}
  virtual ~Toolchain() = default;

  const Compilers& compilers() const { return compilers_; }

  // For a recipe's steps, instrumentation and layout, but not for the user's own flags.
  virtual Flags flags(const Recipe& recipe) const = 0;

  // The names of those that it has, the most promising first.
  std::vector<std::string> tunings() const;
  virtual bool has_full_lto() const { return true; }
  virtual bool has_second_round() const { return false; }
  // The nearest recipe that it can build.
  Recipe supported_part(Recipe recipe) const;
  // What to instrument for a recipe: its settings, and the steps that change the code's counters.
  virtual Recipe counted_part(const Recipe& recipe) const;

  // Whether LTO can leave machine code in static libraries.
  virtual bool has_fat_lto() const { return true; }

  // Make the compiler list the functions that it applied counts to; see evidence.hpp.
  virtual Flags evidence_flags(const Recipe& recipe) const = 0;

  virtual bool supports(Counting) const { return true; }

  // What the user should know of the instrumented build in a folder.
  virtual Findings caveats(const fs::path&) const { return {}; }

  virtual std::string profile_extension() const = 0;

  // Sums the raw files of one run of the instrumented build in `build`.
  virtual void convert(const std::vector<fs::path>& raw_files, const fs::path& build,
                       const fs::path& output, bool protect_untrained) const = 0;

  virtual void merge(const std::vector<ScaledProfile>& profiles, const fs::path& output,
                     bool protect_untrained, int jobs) const = 0;

  // Takes functions out of a merged profile, so that they are compiled as if there were none.
  virtual void withhold(const fs::path& profile, const std::set<std::string>& functions) const = 0;

  // Each says what it found, or throws and names the package to install.
  virtual std::string check_tools() const = 0;
  virtual std::string check_runtime() const;

 protected:
  virtual bool has_tuning(const Tuning& tuning) const = 0;
  std::vector<Tuning> tunings_of(const Recipe& recipe) const;
  // Of functions, in a recipe with a layout seed: 7 for 128 bytes.
  static int log2_alignment(const Recipe& recipe);
  virtual std::string runtime_package() const = 0;

 private:
  Compilers compilers_;
};

std::unique_ptr<Toolchain> make_toolchain(const Compilers& compilers);

// Reads a profile that any toolchain's `convert` or `merge` wrote.
profile::Profile read_profile(const fs::path& file);

}  // namespace pgokit::toolchain
