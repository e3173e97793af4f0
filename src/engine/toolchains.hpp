// The compilers of each recipe. They are found on first use, so that a command which builds nothing
// needs none. Safe to call from any thread.
#pragma once

#include <mutex>

#include "model/project.hpp"
#include "toolchain/toolchain.hpp"

namespace pgokit::engine {

class Toolchains {
 public:
  explicit Toolchains(const Project& project) : project_(project) {}

  // Those that train and optimise with the recipe's settings.
  const toolchain::Compilers& compilers(const Recipe& recipe = {}) const;
  // Throws for a compiler that can build, but that pgokit cannot optimise with.
  const toolchain::Toolchain& of(const Recipe& recipe = {}) const;

  // Those that build the recipe. Where pgo picked the compiler, a recipe that pgo does not optimise
  // is still built with the project's own, since that is what the project ships.
  const toolchain::Compilers& building(const Recipe& recipe) const;
  bool picked_another_compiler() const { return &building({}) != &compilers(); }

 private:
  struct Found {
    toolchain::Compilers compilers;
    std::optional<toolchain::Compilers> own;
    std::unique_ptr<toolchain::Toolchain> toolchain;
  };
  Found& find(const Recipe& recipe) const;

  const Project& project_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, Found> found_;  // by the settings that choose them
};

}  // namespace pgokit::engine
