#include "init/compiler_guess.hpp"

#include "builder/build_systems.hpp"
#include "process/spawn.hpp"
#include "toolchain/compilers.hpp"

namespace pgokit::init {
namespace {

bool is_same_program(const std::string& first, const std::string& second) {
  const auto one = process::find_program(first);
  const auto other = process::find_program(second);
  return one && other && fs::equivalent(*one, *other);
}

}  // namespace

std::string default_compiler(const Project& project) {
  const BuildSettings& build = project.build;
  const auto [cc, cxx] = builder::system_of(build).chosen_compilers(project.source, build.args);
  if (toolchain::names_a_compiler(cc, cxx) || !process::find_program("cc")) return {};
  return is_same_program("cc", "gcc") ? "gcc" : "cc";
}

std::optional<std::string> compiler_behind(const std::string& called, const std::string& tried) {
  std::string name = called == "g++" ? "gcc" : called == "clang++" ? "clang" : called;
  if ((name != "gcc" && name != "clang") || !process::find_program(name) ||
      is_same_program(name, tried))
    return std::nullopt;
  return name;
}

std::string promising_compiler(const std::string& cc) {
  std::string best = toolchain::best_compiler();
  return cc.empty() || is_same_program(best, cc) || best == "cc" ? "" : best;
}

}  // namespace pgokit::init
