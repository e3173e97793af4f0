// Changes to a build's products after it ends. The build system must not see them, so each original
// is set aside in the area, and put back before the next build.
#pragma once

#include <functional>

#include "builder/area.hpp"

namespace pgokit::builder {

class Finishing {
 public:
  explicit Finishing(const BuildArea& area)
      : build_(area.link()),
        originals_(area.folder() / "originals"),
        draft_(area.folder() / "finished") {}

  // `change` reads its first argument and writes its second.
  void replace(const fs::path& file,
               const std::function<void(const fs::path&, const fs::path&)>& change) const;

  // Leaves only machine code in the static libraries of a build with fat LTO objects.
  void remove_bitcode_from_archives() const;

  void undo() const;

 private:
  fs::path build_;
  fs::path originals_;
  fs::path draft_;
};

// Whether an object or archive holds a compiler's intermediate code.
bool has_bitcode(const fs::path& file);

std::vector<fs::path> static_libraries(const fs::path& build);

}  // namespace pgokit::builder
