// Flags reach rustc through RUSTC_WRAPPER, the one way that keeps the user's rustflags wherever
// they are set. Naming a --target sets build scripts and macros apart, so that they get none.
#pragma once

#include "builder/builder.hpp"

namespace pgokit::builder {

class CargoBuilder final : public Builder {
 public:
  using Builder::Builder;

  void configure() const override {}
  void compile() const override;
  fs::path program() const override;
  std::string settings_state() const override;
  fs::path shipped_folder() const override { return context().folder / target(); }

 private:
  std::string target() const;
};

}  // namespace pgokit::builder
