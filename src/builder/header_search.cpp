#include "builder/header_search.hpp"

#include <unistd.h>

#include "builder/compiler_call.hpp"
#include "builder/compiler_run.hpp"
#include "support/collections.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"

namespace pgokit::builder {
namespace {

constexpr const char* answers_folder = "header-searches";

// What the driver says with -v. An empty source stands in for the real one.
std::string verbose_answer(const fs::path& area, Command command, const SingleCompile& compile) {
  const fs::path folder = area / answers_folder;
  const std::string source = "empty" + compile.source.extension().string();
  append(command, target_options(compile.front_end));
  for (const std::string& word : compile.front_end) {
    if (word.starts_with("-nostdinc") || word.starts_with("-stdlib=")) command.push_back(word);
  }
  if (!compile.language.empty()) append(command, {"-x", compile.language});
  append(command, {"-E", "-v", source, "-o", "/dev/null"});
  const fs::path kept = folder / Digest().add("command", shell_line(command)).hex();
  if (fs::exists(kept)) return read_file(kept);

  fs::create_directories(folder);
  write_file(folder / source, "");
  const CompilerResult result =
      run_compiler(area, {.command = command, .directory = folder, .env = {{"LC_ALL", "C"}}});
  const fs::path draft = folder / std::to_string(::getpid());
  write_file(draft, result.evidence.diagnostics);
  fs::rename(draft, kept);
  return result.evidence.diagnostics;
}

}  // namespace

std::optional<HeaderSearch> header_search(const fs::path& area, const Command& compiler,
                                          const SingleCompile& compile) {
  HeaderSearch search{include_folders(compile), verbose_answer(area, compiler, compile)};
  const size_t start = search.setup.find("search starts here:");
  const size_t end = search.setup.find("End of search list.");
  if (end == std::string::npos || start > end) return std::nullopt;
  for (const std::string_view line :
       split(std::string_view(search.setup).substr(start, end - start), "\n")) {
    if (line.starts_with(" /")) search.folders.emplace_back(line.substr(1));
  }
  // These may be relative to the compile's own folder, for which an empty one stands.
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
    const std::string value = environment_value(name);
    if (value.empty()) continue;
    search.setup += std::string(name) + "=" + value + "\n";
    for (const std::string_view folder : split(value, ":")) search.folders.emplace_back(folder);
    if (contains(":" + value + ":", "::")) search.folders.emplace_back(".");
  }
  return search;
}

void forget_header_searches(const fs::path& area) { fs::remove_all(area / answers_folder); }

}  // namespace pgokit::builder
