#include "toolchain/gcc.hpp"

#include <fmt/format.h>
#include "process/run.hpp"
#include "profile/gcc_profile.hpp"
#include "support/collections.hpp"

namespace pgokit::toolchain {
namespace {

constexpr int oldest_gcc = 12;  // the format of its counter files changed then

class Gcc final : public Toolchain {
 public:
  using Toolchain::Toolchain;

  bool has_full_lto() const override { return false; }

  Flags flags(const Recipe& recipe) const override {
    // By default GCC knows an object, and a static function, by its full path. These make it use
    // the path within the build folder, and the function's number in its file.
    const Command movable = {"-fprofile-prefix-path={build}", "--param=profile-func-internal-id=1"};
    Flags flags;
    if (recipe.instrument) {
      // The folder is below $GCOV_PREFIX, which runtime/counts.c sets. Without that, it is one that
      // nobody can make.
      // Without a seed, each object has a time stamp, and no earlier training would be kept.
      flags.compile = {"-fprofile-generate=/dev/null/counts-gcc", "-ftest-coverage",
                       "-frandom-seed=pgokit"};
      if (recipe.instrument != Counting::plain)
        flags.compile.emplace_back("-fprofile-update=atomic");
      flags.link = {"-fprofile-generate"};
    }
    if (recipe.uses_profile()) {
      // A fork, or a stop by signal, leaves counts that do not add up, which GCC must mend.
      flags.compile = {"-fprofile-use=" + recipe.trained.profile.string(), "-fprofile-correction",
                       "-Wno-coverage-mismatch", "-Wno-missing-profile"};
      if (recipe.trained.protect_untrained)
        flags.compile.emplace_back("-fprofile-partial-training");
    }
    if (!flags.compile.empty()) append(flags.compile, movable);
    if (recipe.has_lto()) {
      if (!recipe.is_only_timed) flags.compile.emplace_back("-ffat-lto-objects");
      // Warnings that only the whole program shows are no reason for -Werror to stop a link.
      flags.add({{"-flto"}, {"-flto=auto", "-Wno-error"}});
    }
    const auto add_to_both = [&](const Command& words) { flags.add({words, words}); };
    for (const Tuning& tuning : tunings_of(recipe)) add_to_both(tuning.gcc);
    if (recipe.bolt) {
      add_to_both({"-fno-reorder-blocks-and-partition"});  // BOLT cannot follow a split function
      flags.link.emplace_back("-Wl,--emit-relocs");
    }
    if (recipe.layout_seed != 0)
      add_to_both({fmt::format("-falign-functions={}", 1 << log2_alignment(recipe))});
    return flags;
  }

  Flags evidence_flags(const Recipe&) const override {
    return {.compile = {"-fdump-ipa-profile={evidence}"}};
  }
  std::string profile_extension() const override { return ".gcda"; }
  bool supports(Counting counting) const override { return counting != Counting::continuous; }

  void convert(const std::vector<fs::path>& raw_files, const fs::path& build,
               const fs::path& output, bool) const override {
    profile::GccProfile sum;
    for (const fs::path& file : raw_files) sum.add_raw(file, build);
    sum.write(output);
  }

  void merge(const std::vector<ScaledProfile>& profiles, const fs::path& output, bool,
             int) const override {
    profile::GccProfile sum;
    for (const ScaledProfile& each : profiles) sum.add(each.file, each.multiplier);
    sum.write(output);
  }

  void withhold(const fs::path& file, const std::set<std::string>& functions) const override {
    profile::GccProfile rest;
    rest.add(file, 1);
    rest.remove(functions);
    rest.write(file);
  }

  std::string check_tools() const override { return "none needed"; }

 private:
  bool has_tuning(const Tuning& tuning) const override { return !tuning.gcc.empty(); }

  std::string runtime_package() const override {
    return "libgcc-" + compilers().id.series() + "-dev";
  }
};

}  // namespace

std::unique_ptr<Toolchain> make_gcc(const Compilers& compilers) {
  if (std::stoi(compilers.id.series()) < oldest_gcc) {
    throw UsageError(ErrorCode::unsupported_compiler,
                     "pgokit cannot train with " + compilers.id.text(),
                     "Set cc and cxx in [build] to GCC 12 or later, or to Clang.");
  }
  return std::make_unique<Gcc>(compilers);
}

}  // namespace pgokit::toolchain
