// What the build systems that write a build.ninja have in common.
#pragma once

#include "builder/builder.hpp"

namespace pgokit::builder {

class NinjaBuilder : public Builder {
 public:
  using Builder::Builder;

  bool configures_apart() const override { return true; }
  bool is_unbounded() const override;

 protected:
  // Those of sources that are no longer built.
  void remove_dead_outputs() const;
};

}  // namespace pgokit::builder
