#include "explain/binary_facts.hpp"

#include <set>

#include "explain/flags.hpp"
#include "explain/instruction_level.hpp"
#include "explain/portability.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::explain {
namespace {

constexpr std::string_view string_end("\0", 1);

std::deque<ElfFile> open_with_libraries(const fs::path& program,
                                        const std::vector<fs::path>& libraries) {
  std::deque<ElfFile> files;
  std::set<fs::path> opened;
  const auto open = [&](const fs::path& file) {
    if (opened.insert(fs::canonical(file)).second) files.emplace_back(file);
  };
  if (!is_elf_file(program)) {
    std::ranges::for_each(libraries, open);
    return files;
  }
  open(program);
  for (size_t next = 0; next < files.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows
    for (const std::string& name : files[next].needed_libraries) {
      if (const fs::path* own = find_by(libraries, &fs::path::filename, fs::path(name))) open(*own);
    }
  }
  return files;
}

// Each object file leaves its compiler's banner, so GCC's is also there for the start-up files.
std::string compilers_of(const std::deque<ElfFile>& files) {
  std::set<std::string> found;
  for (const ElfFile& file : files) {
    for (const std::string_view banner : split(file.section(".comment"), string_end)) {
      const auto note = [&](const std::string& family, std::string_view marker) {
        if (!contains(banner, marker)) return;
        const auto words = split(banner.substr(banner.find(marker) + marker.size()), " ");
        if (!words.empty()) found.insert(family + " " + std::string(words.front()));
      };
      note("clang", "clang version ");
      note("rustc", "rustc version ");
      if (banner.starts_with("GCC: ")) note("gcc", ") ");
    }
  }
  return join({found.begin(), found.end()}, ", ");
}

// GCC records its options with -g, and both compilers with -frecord-gcc-switches.
std::vector<Command> recorded_calls(const std::deque<ElfFile>& files) {
  std::vector<Command> calls;
  const auto add = [&](std::string_view line) {
    calls.push_back(map_to_vector(split(line, " "), [](auto word) { return std::string(word); }));
  };
  for (const ElfFile& file : files) {
    std::ranges::for_each(split(file.section(".GCC.command.line"), string_end), add);
    const std::string_view texts = file.section(".debug_str");
    for (size_t at = 0; (at = texts.find("GNU C", at)) != std::string_view::npos; ++at)
      add(texts.substr(at, texts.find('\0', at) - at));
  }
  return calls;
}

}  // namespace

BuildFacts binary_facts(const fs::path& program, const std::vector<fs::path>& libraries) {
  const std::deque<ElfFile> files = open_with_libraries(program, libraries);
  BuildFacts facts{.compiler = compilers_of(files),
                   .compile_flags = effective_flags(recorded_calls(files), CallKind::compile, {}),
                   .needs = instruction_level(files)};
  std::set<std::string> linked;
  for (const ElfFile& file : files) {
    facts.code_bytes += file.code_bytes;
    for (const std::string& name : file.needed_libraries) linked.insert(fs::path(name).filename());
    for (const std::string& version : file.needed_versions)
      add_symbol_version(facts.needs, version);
  }
  facts.libraries = {linked.begin(), linked.end()};
  return facts;
}

}  // namespace pgokit::explain
