// What pgokit needs from a family of compilers. It knows nothing of build systems: its flags reach
// the compiler through the wrapper in builder/.
#pragma once

#include <memory>
#include <set>

#include "model/finding.hpp"
#include "model/recipe.hpp"
#include "profile/profile.hpp"
#include "toolchain/compilers.hpp"

namespace pgokit::toolchain {

struct ScaledProfile {
  fs::path file;
  uint64_t multiplier = 1;
};

// One way to make a program faster that changes neither its behaviour, its ABI, its hardening nor
// the machines that it runs on.
struct Step {
  std::string name;
  Flags flags;
  std::vector<std::string> llvm_options;
  bool acts_at_link = false;  // with LTO, so that its candidate only has to relink
  bool reshapes = false;  // changes the code that is instrumented, so needs a profile of its own
};

class Toolchain {
 public:
  explicit Toolchain(Compilers compilers) : compilers_(std::move(compilers)) {}
  virtual ~Toolchain() = default;

  const Compilers& compilers() const { return compilers_; }

  Flags flags(const Recipe& recipe) const;

  // All but the profile itself, the most promising first.
  virtual std::vector<Step> steps() const = 0;
  bool has_step(const std::string& name) const;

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
  // All but the flags that the recipe's steps list.
  virtual Flags own_flags(const Recipe& recipe) const = 0;
  virtual std::string runtime_package() const = 0;

 private:
  Compilers compilers_;
};

std::unique_ptr<Toolchain> make_toolchain(const Compilers& compilers);

// Reads a profile that any toolchain's `convert` or `merge` wrote.
profile::Profile read_profile(const fs::path& file);

}  // namespace pgokit::toolchain
