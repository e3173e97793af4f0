#include "toolchain/clang.hpp"

#include <fmt/format.h>
#include "process/run.hpp"
#include "support/collections.hpp"
#include "toolchain/llvm.hpp"

namespace pgokit::toolchain {
namespace {

bool takes_second_round(const Recipe& recipe) {
  return recipe.profile && recipe.profile->has_second_round;
}

class Clang final : public LlvmToolchain {
 public:
  using LlvmToolchain::LlvmToolchain;

  bool has_second_round() const override { return true; }

  bool has_fat_lto() const override { return std::stoi(llvm_major()) >= 18; }

  Flags evidence_flags(const Recipe& recipe) const override {
    Flags flags{.compile = {"-mllvm", evidence_option}};
    if (recipe.has_lto() && takes_second_round(recipe) && !recipe.instrument) {
      // One job, or their lines would mix.
      flags.link = {std::string("-Wl,-mllvm,") + evidence_option, "-Wl,--thinlto-jobs=1"};
    }
    return flags;
  }

  Flags flags(const Recipe& recipe) const override {
    const bool has_lto = recipe.has_lto();
    Flags flags;
    if (recipe.instrument)
      flags.compile =
          flags.link = {recipe.uses_profile() ? "-fcs-profile-generate" : "-fprofile-generate"};
    if (recipe.uses_profile()) {
      const std::string use = "-fprofile-use=" + recipe.trained.profile.string();
      // A changed function is no reason for -Werror to stop a build; freshness is judged as a
      // whole.
      append(flags.compile, {use, "-Wno-backend-plugin"});
      // With LTO, inlining ends in the linker, so the profile from after it is applied there.
      if (has_lto && takes_second_round(recipe))
        append(flags.link, {use, "-Wl,-mllvm,-no-pgo-warn-mismatch"});
    }
    if (has_lto && !recipe.is_only_timed && has_fat_lto())
      flags.add({{"-ffat-lto-objects"}, {"-ffat-lto-objects"}});
    for (const std::string& option : llvm_options(recipe, has_lto))
      append(flags.compile, {"-mllvm", option});
    if (has_lto) {
      for (const std::string& option : llvm_options(recipe))
        flags.link.push_back("-Wl,-mllvm," + option);
      const char* lto = recipe.lto == Lto::thin ? "-flto=thin" : "-flto=full";
      flags.add({{lto}, {lto, "-fuse-ld=lld"}});
    }
    for (const Tuning& tuning : tunings_of(recipe))
      flags.add({tuning.clang, tuning.sets_level ? tuning.clang : Command()});
    if (recipe.bolt) flags.link.emplace_back("-Wl,--emit-relocs");
    if (recipe.layout_seed != 0)
      flags.compile.push_back(fmt::format("-falign-functions={}", 1 << log2_alignment(recipe)));
    return flags;
  }

 private:
  bool has_tuning(const Tuning& tuning) const override {
    return !tuning.clang.empty() || LlvmToolchain::has_tuning(tuning);
  }

  std::string runtime_package() const override {
    return (llvm_major() == "15" ? "libclang-common-" : "libclang-rt-") + llvm_major() + "-dev";
  }
  std::string llvm_major() const override { return compilers().c_id.series(); }

  // From PREFIX/lib/clang/VERSION. Asking for the program itself can give another version's.
  fs::path tool_folder() const override {
    Command query = compilers().cc;
    query.emplace_back("-print-resource-dir");
    return (fs::path(process::ask(query).value_or("")) / "../../../bin").lexically_normal();
  }

  std::string how_to_install_profdata() const override {
    return "Debian: apt install llvm-" + llvm_major();
  }
};

}  // namespace

std::unique_ptr<Toolchain> make_clang(const Compilers& compilers) {
  return std::make_unique<Clang>(compilers);
}

}  // namespace pgokit::toolchain
