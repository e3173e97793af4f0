#include "builder/area.hpp"

#include "support/digest.hpp"
#include "support/text.hpp"

namespace pgokit::builder {
namespace {

// Times are kept, since they tell a build system what is up to date.
void copy_replacing(const fs::path& from, const fs::path& to, std::string_view old_id,
                    std::string_view new_id) {
  fs::create_directories(to);
  for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
    const fs::path copy = to / replace_all(entry.path().filename().string(), old_id, new_id);
    if (entry.is_symlink()) {
      fs::create_symlink(replace_all(fs::read_symlink(entry).string(), old_id, new_id), copy);
    } else if (entry.is_directory()) {
      copy_replacing(entry, copy, old_id, new_id);
      fs::last_write_time(copy, entry.last_write_time());
    } else if (entry.is_regular_file()) {
      write_file(copy, replace_all(MappedFile(entry).bytes(), old_id, new_id));
      fs::permissions(copy, entry.status().permissions());
      fs::last_write_time(copy, entry.last_write_time());
    }
  }
}

}  // namespace

BuildArea::BuildArea(fs::path link)
    : link_(std::move(link)),
      folder_(link_.parent_path().parent_path() / "areas" /
              Digest().add("variant", link_.filename().string()).hex()) {}

std::string BuildArea::as_linked(std::string_view text) const {
  return replace_all(text, build().string(), link_.string());
}

void BuildArea::make_empty() const {
  remove();
  fs::create_directories(build());
  fs::create_directories(link_.parent_path());
  fs::create_directory_symlink(build().lexically_relative(link_.parent_path()), link_);
}

// The link goes first: without it, what is left is not taken for a build.
void BuildArea::remove() const {
  fs::remove_all(link_);
  fs::remove_all(folder_);
}

void BuildArea::copy_to(const fs::path& copy) const {
  const fs::path draft = copy.string() + ".draft";
  copy_replacing(folder_, draft, id(), any_area);
  fs::rename(draft, copy);
}

void BuildArea::copy_from(const fs::path& copy) const { copy_replacing(copy, folder_, any_area, id()); }

}  // namespace pgokit::builder
