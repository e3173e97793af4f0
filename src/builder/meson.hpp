#pragma once

#include "builder/builder.hpp"

namespace pgokit::builder {

class MesonBuilder final : public Builder {
 public:
  using Builder::Builder;

  void configure() const override;
  void compile() const override;
};

}  // namespace pgokit::builder
