#include "builder/git_view.hpp"

#include "process/run.hpp"
#include "support/memory_file.hpp"
#include "support/text.hpp"

namespace pgokit::builder {
namespace {

// Empty if git fails.
std::string output_of_git(const Command& arguments, const fs::path& folder) {
  Command command = {"git", "--no-optional-locks"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const MemoryFile output;
  const process::Result result = process::run(
      {.command = command, .directory = folder, .output = output.path(), .errors = "/dev/null"});
  return result.ended_with(0) ? output.read() : "";
}

// The copy lacks pgo's own files and has other links, which must not make its version "dirty".
void mark_clean_files(const fs::path& original, const fs::path& copy) {
  constexpr std::string_view end{"\0", 1};
  const std::string modified = output_of_git({"ls-files", "-z", "--modified"}, original);
  const auto pieces = split(modified, end);
  const std::set<std::string_view> dirty(pieces.begin(), pieces.end());
  const std::string tracked = output_of_git({"ls-files", "-z"}, original);
  std::string clean;
  for (const std::string_view file : split(tracked, end)) {
    if (!dirty.contains(file)) clean.append(file).append(end);
  }
  const MemoryFile input;
  write_all(input.descriptor(), clean, "a list of files");
  process::run(
      {.command = {"git", "--git-dir=.git", "update-index", "--assume-unchanged", "-z", "--stdin"},
       .directory = copy,
       .env = {{"GIT_INDEX_FILE", copy / ".git/index"}},
       .input = input.path()});
}

}  // namespace

// As `git worktree` lays one out, but without telling the repository.
void add_git_view(const fs::path& original, const fs::path& copy, BuildWatch& watch) {
  if (!fs::exists(original / ".git")) return;
  const std::string answer =
      output_of_git({"--git-dir=.git", "rev-parse", "--git-dir", "--git-common-dir"}, original);
  const auto folders = split(answer, "\n");
  if (folders.size() != 2) return;
  const fs::path own = fs::canonical(original / folders[0]);
  const fs::path common = fs::canonical(original / folders[1]);
  const fs::path view = copy / ".git";
  fs::create_directory(view);
  write_file(view / "commondir", common.string() + "\n");
  watch.treat_as_read(own / "HEAD");
  for (const fs::path& file : fs::directory_iterator(own)) {
    const std::string name = file.filename();
    if (name == "HEAD" || name == "index" || name.starts_with("sharedindex."))
      fs::copy_file(file, view / name);
  }
  // Git finds these by itself, but a Makefile may name them.
  for (const char* name : {"refs", "packed-refs"}) {
    if (fs::exists(common / name)) fs::create_symlink(common / name, view / name);
  }
  mark_clean_files(original, copy);
}

}  // namespace pgokit::builder
