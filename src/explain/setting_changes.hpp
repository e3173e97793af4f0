// The differences between two variants' settings, as changes that can be applied one by one.
#pragma once

#include "explain/bisector.hpp"
#include "model/project.hpp"

namespace pgokit::explain {

class SettingChanges {
 public:
  SettingChanges(Recipe good, Recipe bad);

  // Such as "-DUSE_X=ON", "without -O3", "cc=gcc" or "v1..v2".
  std::vector<std::string> names() const;
  bool is_revision(size_t change) const { return changes_[change].kind == Kind::revision; }

  Recipe applied(const Selection& selection) const;

 private:
  using Words = Command Recipe::*;
  enum class Kind { revision, compiler, edits, layout, option };

  struct Change {
    Kind kind = Kind::option;
    std::string name;
    Words list = nullptr;
    std::string key;
  };

  void add_options(Words list);

  Recipe good_;
  Recipe bad_;
  std::vector<Change> changes_;
};

}  // namespace pgokit::explain
