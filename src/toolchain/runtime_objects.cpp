#include "toolchain/runtime_objects.hpp"

#include <fmt/core.h>

#include "process/run.hpp"
#include "support/collections.hpp"
#include "support/packed.hpp"

namespace pgokit::toolchain {
namespace {

std::string string_macro(const std::string& name, const std::string& text) {
  std::string literal;
  for (const unsigned char letter : text) literal += fmt::format("\\{:03o}", letter);
  return fmt::format("-D{}=\"{}\"", name, literal);
}

fs::path command_file(const fs::path& object) { return object.string() + ".command"; }

fs::path compile(const Compilers& compilers, const std::string& name, const fs::path& folder,
                 const std::vector<std::string>& macros) {
  fs::path object = folder / (name + ".o");
  if (fs::exists(object)) return object;
  Command command = compilers.cc;
  append(command, {"-O1", "-fPIC", "-c", installed_file(name + ".c")});
  append(command, macros);
  // A binary keeps its control-flow protection only if every object in it has it.
#if defined(__x86_64__)
  command.emplace_back("-fcf-protection");
#elif defined(__aarch64__)
  command.emplace_back("-mbranch-protection=standard");
#endif
  write_file(command_file(object), packed(command));
  append(command, {"-o", object});
  process::require({.command = command, .output = folder / (name + ".log")},
                   ErrorCode::build_failed, "compiling pgokit's " + name + ".c");
  return object;
}

}  // namespace

Environment counts_to(const fs::path& folder) {
  // Programs that others instrumented would otherwise litter the working directory.
  const bool is_pattern = folder.string().find('%') != std::string::npos;
  return {{"PGOKIT_COUNTS", folder},
          {"LLVM_PROFILE_FILE", is_pattern ? "/dev/null" : folder / "foreign-%m.profraw"}};
}

Environment discard_counts() { return {{"PGOKIT_COUNTS", ""}, {"LLVM_PROFILE_FILE", "/dev/null"}}; }

std::vector<std::string> build_runtime_objects(const Compilers& compilers, const Recipe& recipe,
                                               const fs::path& folder, const fs::path& fallback) {
  if (recipe.instrument) {
    const bool continuous = recipe.instrument == Counting::continuous;
    const bool is_gcc = compilers.id.family == "gcc";
    std::string wraps = is_gcc ? "-Wl,--wrap=__gcov_dump" : "-Wl,--wrap=__llvm_profile_dump";
    for (const char* function :
         {"_exit", "_Exit", "execv", "execvp", "execve", "execvpe", "execl", "execlp", "execle"}) {
      wraps += fmt::format(",--wrap={}", function);
    }
    std::vector<std::string> flags = {
        compile(compilers, "counts", folder,
                {string_macro("PGOKIT_FALLBACK", fallback),
                 fmt::format("-DPGOKIT_CONTINUOUS={:d}", continuous),
                 fmt::format("-DPGOKIT_GCOV={:d}", is_gcc)}),
        wraps,
        // Under -nostdlib, GCC leaves out its runtime, and Clang's comes after the C library.
        is_gcc ? "-lgcov" : "-Wl,--undefined=atexit"};
    // Before version 2.34, glibc has pthread_atfork there. rustc links it by itself.
    if (!compilers.rust) flags.emplace_back("-lpthread");
    return flags;
  }
  if (recipe.uses_profile()) {
    return {compile(compilers, "stamp", folder,
                    {string_macro("PGOKIT_PROFILE", recipe.trained.profile.filename())})};
  }
  return {};
}

Command command_that_made(const fs::path& object) {
  return read_packed(command_file(object)).get<Command>();
}

fs::path build_padding(const Compilers& compilers, const Recipe& recipe, const fs::path& folder) {
  // In steps of the widest alignment that a layout has, so that none is lost in rounding.
  const uint32_t bytes = 128 * (1 + recipe.layout_seed % 1021);
  return compile(compilers, "padding", folder, {fmt::format("-DPGOKIT_PADDING={}", bytes)});
}

}  // namespace pgokit::toolchain
