// Where a recipe is built: its build folder, its compiler wrappers and their records.
//
// The paths of all areas differ only in an id of fixed length. So what one area's tools wrote, in
// whatever format, becomes another's by replacing those bytes. That is how a configured folder is
// copied, and how debug information is shared. Users see a symbolic link with the variant's name.
#pragma once

#include <string>

#include "recipe/recipe.hpp"
#include "support/files.hpp"

namespace pgokit::builder {

// Stands for any area's id in what is stored for all of them.
inline constexpr std::string_view any_area = "{id-of-the-area}";

class BuildArea {
 public:
  BuildArea() = default;
  // `link` is .pgo/build/VARIANT.
  BuildArea(fs::path link, const Recipe& recipe);

  const fs::path& link() const { return link_; }
  const fs::path& folder() const { return folder_; }
  fs::path build() const { return folder_ / "build"; }
  std::string id() const { return folder_.filename(); }

  // The area that the link leads to now, which is another if the name last had another recipe.
  fs::path linked_folder() const;
  // With the link in place of the build folder.
  std::string as_linked(std::string_view text) const;

  void make_empty() const;
  void make_link() const;

  // Between the area, and a copy of it that is fit for any.
  void copy_to(const fs::path& copy) const;
  void copy_from(const fs::path& copy) const;

 private:
  fs::path link_;
  fs::path folder_;
};

// `links` is .pgo/build. No build may be under way.
void remove_unlinked_areas(const fs::path& links);

}  // namespace pgokit::builder
