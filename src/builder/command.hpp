// Runs the user's own build command in a private copy of the source.
#pragma once

#include "builder/builder.hpp"

namespace pgokit::builder {

class CommandBuilder final : public Builder {
 public:
  using Builder::Builder;

  void configure() const override;
  void compile() const override;
  std::string source_state() const override;

 private:
  std::vector<fs::directory_entry> source_entries() const;
};

}  // namespace pgokit::builder
