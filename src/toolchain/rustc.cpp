#include "toolchain/rustc.hpp"

#include <algorithm>

#include <fmt/format.h>
#include "process/run.hpp"
#include "toolchain/clang.hpp"
#include "toolchain/llvm.hpp"

namespace pgokit::toolchain {
namespace {

class Rustc final : public LlvmToolchain {
 public:
  explicit Rustc(const Compilers& compilers) : LlvmToolchain(compilers) {
    // C dependencies share rustc's profile runtime, and another LLVM's counters would crash it.
    if (compilers.c_id.family == "clang" && compilers.c_id.series() == compilers.rust->llvm_major) {
      clang_ = make_clang(compilers);
    }
  }

  // LTO changes the names of symbols.
  Recipe counted_part(const Recipe& recipe) const override {
    return LlvmToolchain::counted_part(recipe).with_lto(recipe.lto);
  }

  Flags flags(const Recipe& recipe) const override {
    Flags flags;
    if (clang_)
      flags.compile =
          clang_->flags({.instrument = recipe.instrument, .trained = recipe.trained}).compile;
    if (recipe.instrument) flags.rust = {"-Cprofile-generate"};
    if (recipe.uses_profile())
      flags.rust = {"-Cprofile-use=" + recipe.trained.profile.string(),
                    "-Cllvm-args=-no-pgo-warn-mismatch"};
    for (const std::string& option : llvm_options(recipe))
      flags.rust.push_back("-Cllvm-args=" + option);
    // Cargo must know of LTO.
    if (recipe.has_lto())
      flags.env["CARGO_PROFILE_RELEASE_LTO"] = recipe.lto == Lto::thin ? "thin" : "fat";
    if (recipe.lto == Lto::full) flags.env["CARGO_PROFILE_RELEASE_CODEGEN_UNITS"] = "1";
    if (recipe.bolt) append(flags.rust, {"-Clink-arg=-Wl,--emit-relocs", "-Cstrip=debuginfo"});
    if (recipe.layout_seed != 0) {
      flags.rust.push_back(
          fmt::format("-Cllvm-args=-align-all-functions={}", log2_alignment(recipe)));
    }
    return flags;
  }

  Flags evidence_flags(const Recipe& recipe) const override {
    Flags flags = clang_ ? clang_->evidence_flags(recipe) : Flags();
    flags.rust = {std::string("-Cllvm-args=") + evidence_option};
    return flags;
  }

  std::string check_runtime() const override {
    for (const fs::path& file : files_below(host_folder() / "lib")) {
      if (file.filename().string().starts_with("libprofiler_builtins")) return file.filename();
    }
    throw Failure(ErrorCode::no_profile_runtime,
                  compilers().id.text() + " was built without its profile runtime",
                  "Install " + runtime_package() + ".");
  }

  Findings caveats(const fs::path& build) const override {
    const auto is_c_library = [](const fs::path& file) {
      return file.extension() == ".a" && file.parent_path().filename() == "out";
    };
    if (clang_ || std::ranges::none_of(files_below(build), is_c_library)) return {};
    return {{FindingCode::c_not_optimised,
             "C dependencies are built without the profile, because " + compilers().c_id.text() +
                 " is not Clang " + llvm_major() +
                 ", which rustc's LLVM needs. Set cc in [build]."}};
  }

 private:
  fs::path host_folder() const {
    return compilers().rust->sysroot / "lib/rustlib" / compilers().rust->host;
  }
  std::string llvm_major() const override { return compilers().rust->llvm_major; }
  fs::path tool_folder() const override { return host_folder() / "bin"; }
  std::string runtime_package() const override { return "rustc through rustup"; }

  std::string how_to_install_profdata() const override {
    return "Run `rustup component add llvm-tools`, or on Debian: apt install llvm-" + llvm_major();
  }

  std::unique_ptr<Toolchain> clang_;
};

}  // namespace

std::unique_ptr<Toolchain> make_rustc(const Compilers& compilers) {
  return std::make_unique<Rustc>(compilers);
}

}  // namespace pgokit::toolchain
