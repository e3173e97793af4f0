#include "builder/area.hpp"

#include <set>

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

fs::path areas_beside(const fs::path& links) { return links.parent_path() / "areas"; }

// BOLT works on the finished build.
std::string id_of(Recipe recipe) {
  recipe.trained.bolt_profile.clear();
  return recipe.digest();
}

fs::path area_behind(const fs::path& link) {
  std::error_code no_link;
  return (link.parent_path() / fs::read_symlink(link, no_link)).lexically_normal().parent_path();
}

}  // namespace

BuildArea::BuildArea(fs::path link, const Recipe& recipe)
    : link_(std::move(link)), folder_(areas_beside(link_.parent_path()) / id_of(recipe)) {}

fs::path BuildArea::linked_folder() const { return area_behind(link_); }

std::string BuildArea::as_linked(std::string_view text) const {
  return replace_all(text, build().string(), link_.string());
}

// In one move, so that no part is left to pass for the whole.
void BuildArea::make_empty() const {
  const fs::path old = folder_.string() + ".old";
  fs::remove_all(old);
  if (fs::exists(folder_)) fs::rename(folder_, old);
  fs::remove_all(old);
  fs::create_directories(build());
}

void BuildArea::make_link() const {
  if (linked_folder() == folder_) return;
  fs::remove_all(link_);
  fs::create_directories(link_.parent_path());
  fs::create_directory_symlink(build().lexically_relative(link_.parent_path()), link_);
}

void BuildArea::copy_to(const fs::path& copy) const {
  const fs::path draft = copy.string() + ".draft";
  copy_replacing(folder_, draft, id(), any_area);
  fs::rename(draft, copy);
}

void BuildArea::copy_from(const fs::path& copy) const {
  copy_replacing(copy, folder_, any_area, id());
}

void remove_unlinked_areas(const fs::path& links) {
  const fs::path areas = areas_beside(links);
  const fs::path trash = areas / "being-removed";
  std::set<fs::path> unlinked;
  std::error_code absent;
  for (const fs::path& area : fs::directory_iterator(areas, absent)) unlinked.insert(area);
  for (const fs::path& link : fs::directory_iterator(links, absent))
    unlinked.erase(area_behind(link));
  unlinked.erase(areas / "configured");
  if (unlinked.erase(trash) > 0) remove_tree(trash);
  for (const fs::path& area : unlinked) {
    fs::rename(area, trash);
    remove_tree(trash);
  }
}

}  // namespace pgokit::builder
