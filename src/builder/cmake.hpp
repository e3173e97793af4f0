#pragma once

#include "builder/builder.hpp"

namespace pgokit::builder {

class CMakeBuilder final : public Builder {
 public:
  using Builder::Builder;

  void configure() const override;
  bool configures_apart() const override { return true; }
  void compile() const override;
};

}  // namespace pgokit::builder
