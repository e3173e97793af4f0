#include "toolchain/gcc.hpp"

#include "process/run.hpp"
#include "profile/gcc_profile.hpp"
#include "support/collections.hpp"

namespace pgokit::toolchain {
namespace {

constexpr int oldest_gcc = 12;  // the format of its counter files changed then

class Gcc final : public Toolchain {
 public:
  using Toolchain::Toolchain;

  std::vector<Step> steps() const override {
    const auto both = [](const Command& words) { return Flags{words, words}; };
    // Warnings that only the whole program shows are no reason for -Werror to stop a link.
    return {
        {step::lto, {{"-flto"}, {"-flto=auto", "-Wno-error"}}},
        {.name = "o3", .flags = both({"-O3"}), .reshapes = true},
        {"branches", both({"-fno-if-conversion", "-fno-if-conversion2"})},
        {"no-slp", both({"-fno-tree-slp-vectorize"})},
        {"no-merge", both({"-fno-crossjumping", "-fno-tree-tail-merge"})},
        {step::sum},
        {"inline", both({"--param=max-inline-insns-auto=100", "--param=inline-unit-growth=100"})},
        {"hot",
         both({"--param=hot-bb-count-fraction=1000000", "--param=hot-bb-count-ws-permille=999"})},
        {"align", both({"-falign-functions=32", "-falign-jumps=32", "-falign-loops=32"})},
        {"no-unroll", both({"-fno-unroll-loops"})},
        {"no-plt", both({"-fno-plt"})},
        // BOLT cannot follow a function that GCC has split.
        {step::bolt,
         {{"-fno-reorder-blocks-and-partition"},
          {"-fno-reorder-blocks-and-partition", "-Wl,--emit-relocs"}}},
        {step::relayout, both({"-falign-functions=128"})}};
  }

  Flags own_flags(const Recipe& recipe) const override {
    // By default GCC knows an object, and a static function, by its full path. These make it use
    // the path within the build folder, and the function's number in its file.
    const Command movable = {"-fprofile-prefix-path={build}", "--param=profile-func-internal-id=1"};
    Flags flags;
    if (recipe.instrument) {
      // The folder is below $GCOV_PREFIX, which runtime/counts.c sets.
      // Without a seed, each object has a time stamp, and no earlier training would be kept.
      flags.compile = {"-fprofile-generate=/counts-gcc", "-ftest-coverage", "-frandom-seed=pgokit"};
      if (recipe.instrument != Counting::plain)
        flags.compile.emplace_back("-fprofile-update=atomic");
      flags.link = {"-fprofile-generate"};
    }
    if (recipe.profile) {
      // A fork, or a stop by signal, leaves counts that do not add up, which GCC must mend.
      flags.compile = {"-fprofile-use=" + recipe.profile->file.string(), "-fprofile-correction",
                       "-Wno-coverage-mismatch", "-Wno-missing-profile"};
      if (recipe.profile->protect_untrained)
        flags.compile.emplace_back("-fprofile-partial-training");
    }
    if (!flags.compile.empty()) append(flags.compile, movable);
    if (has(recipe.steps, step::lto) && !recipe.is_only_timed)
      flags.compile.emplace_back("-ffat-lto-objects");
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
  std::string runtime_package() const override {
    return "libgcc-" + compilers().id.series() + "-dev";
  }
};

}  // namespace

std::unique_ptr<Toolchain> make_gcc(const Compilers& compilers) {
  if (std::stoi(compilers.id.series()) < oldest_gcc) {
    throw UsageError(ErrorCode::unsupported_compiler, "pgokit cannot train with " + compilers.id.text(),
                     "Set cc and cxx in [build] to GCC 12 or later, or to Clang.");
  }
  return std::make_unique<Gcc>(compilers);
}

}  // namespace pgokit::toolchain
