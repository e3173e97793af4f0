#include "toolchain/toolchain.hpp"

#include "process/run.hpp"
#include "profile/gcc_profile.hpp"
#include "profile/llvm_reader.hpp"
#include "support/collections.hpp"
#include "toolchain/clang.hpp"
#include "toolchain/gcc.hpp"
#include "toolchain/rustc.hpp"

namespace pgokit::toolchain {

std::vector<std::string> Toolchain::tunings() const {
  std::vector<std::string> names;
  for (const Tuning& tuning : all_tunings()) {
    if (has_tuning(tuning)) names.push_back(tuning.name);
  }
  return names;
}

std::vector<Tuning> Toolchain::tunings_of(const Recipe& recipe) const {
  std::vector<Tuning> used = all_tunings();
  std::erase_if(used, [&](const Tuning& tuning) {
    return !has(recipe.tunings, tuning.name) || !has_tuning(tuning);
  });
  return used;
}

Recipe Toolchain::supported_part(Recipe recipe) const {
  if (recipe.lto == Lto::full && !has_full_lto()) recipe.lto = Lto::thin;
  if (recipe.profile) recipe.profile->has_second_round &= has_second_round();
  std::erase_if(recipe.tunings,
                [ours = tunings()](const std::string& name) { return !has(ours, name); });
  return recipe;
}

Recipe Toolchain::counted_part(const Recipe& recipe) const {
  Recipe counted = recipe.settings();
  for (const Tuning& tuning : tunings_of(recipe)) {
    if (tuning.sets_level) counted.tunings.push_back(tuning.name);
  }
  return counted;
}

int Toolchain::log2_alignment(const Recipe& recipe) {
  return 7 - static_cast<int>((recipe.layout_seed - 1) % 3);
}

std::string Toolchain::check_runtime() const {
  Command link = compilers_.cc;
  append(link, {"-fprofile-generate", "-shared", "-x", "c", "/dev/null", "-o", "/dev/null"});
  if (process::ask(link)) return "links";
  throw Failure(ErrorCode::no_profile_runtime,
                compilers_.id.text() + " cannot link an instrumented program",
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
