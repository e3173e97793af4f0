#pragma once

#include "builder/builder.hpp"

namespace pgokit::builder {

class MesonBuilder final : public Builder {
 public:
  using Builder::Builder;

  void configure() const override;
  bool configures_apart() const override { return true; }
  void compile() const override;

 private:
  // Ninja's names for the targets, if each is a plain NAME or NAME:TYPE that fits just one.
  std::optional<Command> ninja_targets() const;
};

}  // namespace pgokit::builder
