#include "builder/link_runtime.hpp"

#include "builder/compiler_call.hpp"
#include "builder/compiler_run.hpp"
#include "support/collections.hpp"
#include "support/digest.hpp"
#include "support/job_slots.hpp"
#include "support/text.hpp"
#include "toolchain/runtime_objects.hpp"

namespace pgokit::builder {
namespace {

// As the C compiler's driver would pass it to the linker.
Command profile_runtime(const fs::path& area, const Command& link) {
  Command query = {area / "bin/cc", "-###", "-fprofile-generate", "/dev/null"};
  append(query, target_options(link));
  const std::string answer = run_compiler(area, {query}).evidence.diagnostics;
  for (const std::string_view word : split(answer, "\"")) {
    if (contains(word, "libclang_rt.profile"))
      return {"-u__llvm_profile_runtime", std::string(word)};
  }
  // GCC's is in its first folder of libraries.
  for (const std::string_view word : split(answer, " \"\n")) {
    if (!word.starts_with("-L")) continue;
    const fs::path library = fs::path(word.substr(2)) / "libgcov.a";
    if (fs::exists(library)) return {library};
  }
  throw std::runtime_error("the C compiler names no profile runtime in its answer to: " +
                           shell_line(query));
}

}  // namespace

void fit_runtime_objects(const fs::path& area, const Command& link, Command& words) {
  const Command target = target_options(link);
  if (target.empty()) return;
  for (std::string& word : words) {
    if (fs::path(word).parent_path() != area || !word.ends_with(".o")) continue;
    const fs::path fitted = word + "." + Digest().add("target", shell_line(target)).hex() + ".o";
    const Descriptor turn = lock_file(fitted.string() + ".lock");
    if (!fs::exists(fitted)) {
      Command command = toolchain::command_that_made(word);
      append(command, target);
      append(command, {"-o", fitted});
      if (pass_through(area, {command}) != 0)
        throw std::runtime_error("pgokit's runtime does not compile with " + shell_line(target));
    }
    word = fitted;
  }
}

Command flags_for_other_driver(const fs::path& area, const Command& link, const Command& flags) {
  Command words = flags;
  std::erase_if(words, [](const std::string& word) {
    return word.starts_with("-f") || word == "-lgcov" || word.starts_with("-Wl,-mllvm");
  });
  if (has(flags, "-fprofile-generate") || has(flags, "-fcs-profile-generate"))
    append(words, profile_runtime(area, link));
  return words;
}

}  // namespace pgokit::builder
