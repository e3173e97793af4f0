#include "toolchain/clang.hpp"

#include "process/run.hpp"
#include "support/collections.hpp"
#include "toolchain/llvm.hpp"

namespace pgokit::toolchain {
namespace {

class Clang final : public LlvmToolchain {
 public:
  using LlvmToolchain::LlvmToolchain;

  std::vector<Step> steps() const override {
    const auto lto = [](const char* flag) { return Flags{{flag}, {flag, "-fuse-ld=lld"}}; };
    std::vector<Step> steps = {{step::lto, lto("-flto=thin")},
                               {step::full_lto, lto("-flto=full")},
                               {.name = "o3", .flags = {{"-O3"}, {"-O3"}}, .reshapes = true}};
    append(steps, llvm_tunings());
    append(steps, {{"no-unroll", {{"-fno-unroll-loops"}}},
                   {"no-plt", {{"-fno-plt"}}},
                   {step::context},
                   {step::bolt, {.link = {"-Wl,--emit-relocs"}}},
                   {step::relayout, {{"-falign-functions=128"}}}});
    return steps;
  }

  bool has_fat_lto() const override { return std::stoi(llvm_major()) >= 18; }

  Flags evidence_flags(const Recipe& recipe) const override {
    Flags flags{.compile = {"-mllvm", evidence_option}};
    if (Candidate{recipe.steps}.has_lto() && has(recipe.steps, step::context) &&
        !recipe.instrument) {
      // One job, or their lines would mix.
      flags.link = {std::string("-Wl,-mllvm,") + evidence_option, "-Wl,--thinlto-jobs=1"};
    }
    return flags;
  }

 private:
  Flags own_flags(const Recipe& recipe) const override {
    const bool has_lto = Candidate{recipe.steps}.has_lto();
    Flags flags;
    if (recipe.instrument)
      flags.compile =
          flags.link = {recipe.profile ? "-fcs-profile-generate" : "-fprofile-generate"};
    if (recipe.profile) {
      const std::string use = "-fprofile-use=" + recipe.profile->file.string();
      // A changed function is no reason for -Werror to stop a build; freshness is judged as a
      // whole.
      append(flags.compile, {use, "-Wno-backend-plugin"});
      // With LTO, inlining ends in the linker, so the profile from after it is applied there.
      if (has_lto && has(recipe.steps, step::context))
        append(flags.link, {use, "-Wl,-mllvm,-no-pgo-warn-mismatch"});
    }
    if (has_lto && !recipe.is_only_timed && has_fat_lto())
      flags.add({{"-ffat-lto-objects"}, {"-ffat-lto-objects"}});
    for (const std::string& option : llvm_options(recipe, has_lto))
      append(flags.compile, {"-mllvm", option});
    if (!has_lto) return flags;
    for (const std::string& option : llvm_options(recipe))
      flags.link.push_back("-Wl,-mllvm," + option);
    return flags;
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
