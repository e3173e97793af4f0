#include "toolchain/clang.hpp"

#include "process/run.hpp"
#include "support/collections.hpp"
#include "toolchain/llvm.hpp"

namespace pgokit::toolchain {
namespace {

class Clang final : public LlvmToolchain {
 public:
  using LlvmToolchain::LlvmToolchain;

  Flags flags(const Recipe& recipe) const override {
    Flags flags;
    if (recipe.instrument) flags.compile = flags.link = {"-fprofile-generate"};
    if (recipe.profile) {
      // A changed function is no reason for -Werror to stop a build; freshness is judged as a
      // whole.
      flags.compile = {"-fprofile-use=" + recipe.profile->file.string(), "-Wno-backend-plugin"};
    }
    for (const std::string& option : llvm_options(recipe))
      append(flags.compile, {"-mllvm", option});
    return flags;
  }

  Flags evidence_flags() const override { return {.compile = {"-mllvm", evidence_option}}; }

 private:
  std::string runtime_package() const override { return "libclang-rt-" + llvm_major() + "-dev"; }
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
