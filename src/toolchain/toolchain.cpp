#include "toolchain/toolchain.hpp"

#include "profile/llvm_reader.hpp"
#include "support/error.hpp"
#include "toolchain/clang.hpp"

namespace pgokit::toolchain {

std::unique_ptr<Toolchain> make_toolchain(const Compilers& compilers) {
  if (compilers.id.family == "clang") return make_clang(compilers);
  throw UsageError("unsupported-compiler", "pgokit cannot train with " + compilers.id.text(),
                   R"(Set cc = "clang-22" in [build].)");
}

profile::Profile read_profile(const fs::path& file) { return profile::read_llvm_profile(file); }

}  // namespace pgokit::toolchain
