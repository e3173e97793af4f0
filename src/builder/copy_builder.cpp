#include "builder/copy_builder.hpp"

#include <unistd.h>

#include <algorithm>

#include "builder/git_view.hpp"
#include "builder/source_tree.hpp"
#include "support/limits.hpp"

namespace pgokit::builder {
namespace {

bool is_build_product(const fs::path& file) {
  const MappedFile mapped(file);
  return is_elf(mapped.bytes()) || mapped.bytes().starts_with("!<arch>") ||
         mapped.bytes().starts_with("BC\xC0\xDE") || file.extension() == ".lo" ||
         file.extension() == ".la";
}

void copy_source_file(const fs::path& from, const fs::path& to) {
  fs::copy_file(from, to);
  fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
  // Times are kept, or autotools would regenerate itself. What the user built earlier is made older
  // than any source, so that make builds it again if it knows how.
  const auto long_ago = std::chrono::file_clock::from_sys(std::chrono::sys_seconds());
  const fs::file_time_type product = long_ago + std::chrono::hours(1);
  const fs::file_time_type oldest_source = long_ago + std::chrono::hours(2);
  fs::last_write_time(
      to, is_build_product(to) ? product : std::max(fs::last_write_time(from), oldest_source));
}

}  // namespace

bool CopyBuilder::is_left_out(const fs::path& path) const {
  const Project& project = context().project;
  return path.filename() == ".pgo" || path.filename() == ".git" || path == project.profiles ||
         path == project.file;
}

std::vector<fs::directory_entry> CopyBuilder::copied_entries() const {
  std::vector<fs::directory_entry> entries;
  const fs::path& source = context().project.source;
  constexpr auto options = fs::directory_options::follow_directory_symlink |
                           fs::directory_options::skip_permission_denied;
  for (fs::recursive_directory_iterator walk(source, options), end; walk != end; ++walk) {
    const bool is_wanted = !is_left_out(walk->path());
    if (is_wanted) entries.push_back(*walk);
    if (!is_wanted || (walk->is_symlink() && !leads_out(*walk, source)))
      walk.disable_recursion_pending();
  }
  std::ranges::sort(entries);
  return entries;
}

void CopyBuilder::configure(BuildWatch& watch) const {
  const fs::path& source = context().project.source;
  add_git_view(source, context().folder, watch);
  for (const fs::directory_entry& entry : copied_entries()) {
    const fs::path copy = context().folder / entry.path().lexically_relative(source);
    // Through a link to a folder outside, every variant would write, and find, the same objects.
    if (entry.is_symlink() && !leads_out(entry, source)) {
      // A link within the source stays within the copy, so that the build cannot write through it.
      const fs::path target =
          fs::weakly_canonical(entry.path().parent_path() / fs::read_symlink(entry));
      fs::create_symlink(is_inside(target, source)
                             ? target.lexically_relative(entry.path().parent_path())
                             : target,
                         copy);
    } else if (entry.is_directory()) {
      fs::create_directory(copy);
      add_git_view(entry, copy, watch);
    } else if (entry.is_regular_file()) {
      // What lies outside may be a large corpus, which no build writes, so is only linked to.
      const fs::path file = fs::canonical(entry);
      if (is_inside(file, source) || (::access(file.c_str(), R_OK) == 0 &&
                                      (entry.file_size() < limit::mebibyte ||
                                       looks_like_code(file) || is_build_product(file)))) {
        copy_source_file(entry, copy);
      } else {
        fs::create_symlink(file, copy);
      }
    }
  }
}

}  // namespace pgokit::builder
