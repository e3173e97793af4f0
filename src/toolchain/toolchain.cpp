#include "toolchain/toolchain.hpp"

#include "process/run.hpp"
#include "profile/gcc_profile.hpp"
#include "profile/llvm_reader.hpp"
#include "support/collections.hpp"
#include "toolchain/clang.hpp"
#include "toolchain/gcc.hpp"
#include "toolchain/rustc.hpp"

namespace pgokit::toolchain {

Flags Toolchain::flags(const Recipe& recipe) const {
  Flags flags = own_flags(recipe);
  for (const Step& each : steps()) {
    if (has(recipe.steps, each.name)) flags.add(each.flags);
  }
  return flags;
}

bool Toolchain::has_step(const std::string& name) const {
  return has(map_to_vector(steps(), &Step::name), name);
}

std::string Toolchain::check_runtime() const {
  Command link = compilers_.cc;
  append(link, {"-fprofile-generate", "-shared", "-x", "c", "/dev/null", "-o", "/dev/null"});
  if (process::ask(link)) return "links";
  throw Failure(ErrorCode::no_profile_runtime, compilers_.id.text() + " cannot link an instrumented program",
                "Debian: apt install " + runtime_package());
}

std::unique_ptr<Toolchain> make_toolchain(const Compilers& compilers) {
  if (compilers.rust) return make_rustc(compilers);
  return compilers.id.family == "clang" ? make_clang(compilers) : make_gcc(compilers);
}

profile::Profile read_profile(const fs::path& file) {
  if (!fs::is_directory(file)) return profile::read_llvm_profile(file);
  profile::GccProfile gcc;
  gcc.add(file, 1);
  return gcc.counts();
}

}  // namespace pgokit::toolchain
