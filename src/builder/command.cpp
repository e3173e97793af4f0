#include "builder/command.hpp"

#include <fmt/core.h>

#include "support/collections.hpp"
#include "support/digest.hpp"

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
  // Times are kept, or autotools would regenerate itself. What the user built earlier is made to
  // look old, so that make builds it again if it knows how.
  const auto age = is_build_product(to) ? std::chrono::years(20) : std::chrono::years(0);
  fs::last_write_time(to, fs::last_write_time(from) - age);
}

}  // namespace

std::vector<fs::directory_entry> CommandBuilder::source_entries() const {
  const Project& project = site().project;
  std::vector<fs::directory_entry> entries;
  for (fs::recursive_directory_iterator walk(project.source), end; walk != end; ++walk) {
    const fs::path& path = walk->path();
    if (path.filename() == ".pgo" || path.filename() == ".git" || path == project.profiles) {
      walk.disable_recursion_pending();
    } else if (path != project.file) {
      entries.push_back(*walk);
    }
  }
  std::ranges::sort(entries);
  return entries;
}

void CommandBuilder::configure() const {
  const fs::path& source = site().project.source;
  for (const fs::directory_entry& entry : source_entries()) {
    const fs::path copy = site().folder / entry.path().lexically_relative(source);
    if (entry.is_symlink()) {
      // A link within the source stays within the copy, so that the build cannot write through it.
      const fs::path target =
          fs::weakly_canonical(entry.path().parent_path() / fs::read_symlink(entry));
      fs::create_symlink(is_inside(target, source)
                             ? target.lexically_relative(entry.path().parent_path())
                             : target,
                         copy);
    } else if (entry.is_directory()) {
      fs::create_directory(copy);
    } else if (entry.is_regular_file()) {
      copy_source_file(entry, copy);
    }
  }
}

void CommandBuilder::compile() const {
  Command command = site().settings.command;
  append(command, site().settings.args);
  append(command, site().settings.targets);
  run("building", command, site().folder / site().settings.subdir);
}

std::string CommandBuilder::source_state() const {
  Digest digest;
  for (const fs::directory_entry& entry : source_entries()) {
    if (!entry.is_regular_file()) continue;
    digest.add(entry.path().string(),
               fmt::format("{} {}", entry.file_size(),
                           entry.last_write_time().time_since_epoch().count()));
  }
  return digest.hex();
}

}  // namespace pgokit::builder
