#include "builder/source_inputs.hpp"

#include <dirent.h>

#include <algorithm>
#include <memory>
#include <set>

#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit::builder {
namespace {

// A header is rarely named with more folders than this, and links can make a tree endless.
constexpr int deepest_search = 3;

class NamesakeSearch {
 public:
  void add_names(std::string_view path) {
    const auto parts = split(path, "/");
    if (parts.empty()) return;
    file_names_.emplace(parts.back());
    folder_names_.insert(parts.begin(), parts.end() - 1);
  }

  // With readdir, which is several times as fast as std::filesystem on folders like /usr/include.
  void search(const std::string& folder, int depth = 0) {
    if (!searched_.insert(folder).second) return;
    const auto close = [](DIR* stream) { ::closedir(stream); };
    const std::unique_ptr<DIR, decltype(close)> stream(::opendir((folder + ".").c_str()), close);
    while (const dirent* entry = stream ? ::readdir(stream.get()) : nullptr) {
      const std::string_view name = entry->d_name;
      if (name == "." || name == "..") continue;
      has_precompiled_header |= name.ends_with(".gch");
      if (entry->d_type != DT_DIR && file_names_.contains(name))
        found.insert(folder + entry->d_name);
      if (entry->d_type != DT_REG && depth < deepest_search && folder_names_.contains(name))
        search(folder + entry->d_name + "/", depth + 1);
    }
  }

  std::set<std::string> found;
  bool has_precompiled_header = false;

 private:
  std::set<std::string_view> file_names_;
  std::set<std::string_view> folder_names_;
  std::set<std::string> searched_;
};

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
                                                  std::vector<fs::path> folders) {
  NamesakeSearch search;
  for (const std::string& name : sought) search.add_names(name);
  for (const std::string& file : files) search.add_names(file);
  folders.emplace_back("/usr/local/include");
  for (const fs::path& folder : folders) search.search((folder / "").string());
  for (const std::string& file : files) search.search(file.substr(0, file.rfind('/') + 1));
  if (search.has_precompiled_header) return std::nullopt;
  return std::vector<std::string>(search.found.begin(), search.found.end());
}

}  // namespace pgokit::builder
