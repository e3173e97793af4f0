// Every build calls the compiler through pgokit-cc, which adds the variant's flags to real compiles
// and links. The build system never sees those flags, so they cannot sway its probes, replace the
// project's own flags, or be dropped by a Makefile that sets CFLAGS.
#pragma once

#include <unordered_set>

#include "model/recipe.hpp"
#include "support/files.hpp"
#include "toolchain/compilers.hpp"

namespace pgokit::builder {

struct WrapperPlan {
  Flags flags;
  std::vector<std::string> evidence_flags;
};

// What the wrapper saw of the builds since the folder was made.
struct CompileRecords {
  size_t compiles = 0;
  std::unordered_set<uint64_t> applied;  // function keys
};

// One variant's wrapper scripts, plan and records.
class WrapperFolder {
 public:
  explicit WrapperFolder(fs::path folder) : folder_(std::move(folder)) {}

  // The scripts add nothing until there is a plan.
  void install(const toolchain::Compilers& compilers) const;
  void set_plan(const WrapperPlan& plan) const;

  // Makes the scripts $CC and $CXX, and puts them first on PATH under the usual compilers' names.
  Environment environment(const toolchain::Compilers& compilers) const;

  // With `only_existing`, leaves out compiles whose object is gone.
  CompileRecords records(bool only_existing) const;

  // The body of pgokit-cc. Gives the compiler's exit status.
  int run(Command compiler, const Command& arguments) const;

 private:
  fs::path folder_;
};

}  // namespace pgokit::builder
