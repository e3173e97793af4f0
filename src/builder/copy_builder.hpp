// For the build systems that write among their sources: it gives each build a private copy.
#pragma once

#include "builder/builder.hpp"

namespace pgokit::builder {

class CopyBuilder : public Builder {
 public:
  using Builder::Builder;

  void configure() const override;
  std::string source_state() const override;

 protected:
  fs::path copied_top_folder() const { return context().folder / context().settings.subdir; }
  // Whether a file or folder of the source stays out of the copy.
  virtual bool is_left_out(const fs::path& path) const;

 private:
  std::vector<fs::directory_entry> source_entries() const;
};

}  // namespace pgokit::builder
