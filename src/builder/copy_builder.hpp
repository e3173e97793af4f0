// For the build systems that write among their sources: it gives each build a private copy.
#pragma once

#include "builder/builder.hpp"

namespace pgokit::builder {

class CopyBuilder : public Builder {
 public:
  using Builder::Builder;

  void configure(BuildWatch& watch) const override;
  std::vector<fs::directory_entry> copied_entries() const override;

 protected:
  fs::path copied_top_folder() const { return context().folder / context().settings.subdir; }
  // Whether a file or folder of the source stays out of the copy.
  virtual bool is_left_out(const fs::path& path) const;
};

}  // namespace pgokit::builder
