#include "builder/source_inputs.hpp"

#include <dirent.h>

#include <algorithm>
#include <memory>
#include <set>

#include "builder/source_tree.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit::builder {
namespace {

// Links can make a tree endless.
constexpr int most_links = 3;

class NamesakeSearch {
 public:
  void add_names(std::string_view path) {
    const auto parts = split(path, "/");
    if (parts.empty()) return;
    file_names_.emplace(parts.back());
    folder_names_.insert(parts.begin(), parts.end() - 1);
  }

  // With readdir, which is several times as fast as std::filesystem on folders like /usr/include.
  void search(const std::string& folder, int links = 0) {
    if (!searched_.insert(folder).second) return;
    const auto close = [](DIR* stream) { ::closedir(stream); };
    const std::unique_ptr<DIR, decltype(close)> stream(::opendir((folder + ".").c_str()), close);
    while (const dirent* entry = stream ? ::readdir(stream.get()) : nullptr) {
      const std::string_view name = entry->d_name;
      if (name == "." || name == "..") continue;
      has_precompiled_header |= name.ends_with(".gch");
      if (entry->d_type != DT_DIR && file_names_.contains(name))
        found.insert(folder + entry->d_name);
      const int links_then = links + (entry->d_type == DT_DIR ? 0 : 1);
      if (entry->d_type != DT_REG && links_then <= most_links && folder_names_.contains(name))
        search(folder + entry->d_name + "/", links_then);
    }
  }

  std::set<std::string> found;
  bool has_precompiled_header = false;

 private:
  std::set<std::string_view> file_names_;
  std::set<std::string_view> folder_names_;
  std::set<std::string> searched_;
};

// A header's name can reach __has_include through a macro, as its value or its argument.
void add_names_in_macros(std::string_view text, std::vector<std::string>& names) {
  for (size_t at = text.find('#'); at != std::string_view::npos; at = text.find('#', at + 1)) {
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    at += line.size() - 1;
    if (contains(line.substr(0, line.find_first_of("<\"")), "include")) continue;
    const auto pieces = split(line, "<>\"");
    for (size_t index = 1; index < pieces.size(); index += 2) {
      const std::string_view name = pieces[index];
      if (!contains(name, " ") && (looks_like_code(name) || pieces[index - 1].ends_with('(')))
        names.emplace_back(name);
    }
  }
}

}  // namespace

std::vector<std::string> prerequisites(std::string_view depfile) {
  std::vector<std::string> files = {""};
  bool is_past_targets = false;
  for (size_t at = 0; at < depfile.size() && depfile[at] != '\n'; ++at) {
    const std::string_view two = depfile.substr(at, 2);
    if (two == "\\ " || two == "\\#" || two == "$$") {
      files.back() += depfile[++at];
    } else if (!is_past_targets && (two == ": " || two == ":\n")) {
      is_past_targets = true;
      files = {""};
    } else if (two == "\\\n" || depfile[at] == ' ') {
      at += two == "\\\n" ? 1 : 0;
      files.emplace_back();
    } else {
      files.back() += depfile[at];
    }
  }
  std::erase(files, "");
  return files;
}

void add_traits(std::string_view text, SourceTraits& traits) {
  for (const char* word : {"__DATE__", "__TIME__", "__TIMESTAMP__", ".incbin", ".include \\\""})
    traits.is_repeatable &= !contains(text, word);
  traits.tests_for_profile |= contains(text, "__LLVM_INSTR_PROFILE");

  constexpr std::string_view query = "__has_include";
  for (size_t at = text.find(query); at != std::string_view::npos; at = text.find(query, at + 1)) {
    const auto pieces = split(text.substr(at, text.find_first_of(")\n", at) - at), "<>\"");
    if (pieces.size() > 1) traits.sought.emplace_back(pieces[1]);
  }
  add_names_in_macros(text, traits.sought);
}

std::string content_digest(const fs::path& file) {
  try {
    return Digest().add("content", read_file(file)).hex();
  } catch (const Failure&) {
    return {};
  }
}

std::optional<std::vector<std::string>> namesakes(const std::vector<std::string>& files,
                                                  const std::vector<std::string>& sought,
                                                  const std::vector<fs::path>& folders) {
  NamesakeSearch search;
  for (const std::string& name : sought) search.add_names(name);
  for (const std::string& file : files) search.add_names(file);
  for (const fs::path& folder : folders) search.search((folder / "").string());
  for (const std::string& file : files) search.search(file.substr(0, file.rfind('/') + 1));
  if (search.has_precompiled_header) return std::nullopt;
  return std::vector<std::string>(search.found.begin(), search.found.end());
}

}  // namespace pgokit::builder
