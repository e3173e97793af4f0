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

  const toolchain::Compilers& compilers(const Recipe& recipe = {}) const;
  // Throws for a compiler that can build, but that pgokit cannot optimise with.
  const toolchain::Toolchain& of(const Recipe& recipe = {}) const;

 private:
  struct Found {
    toolchain::Compilers compilers;
    std::unique_ptr<toolchain::Toolchain> toolchain;
  };
  Found& find(const Recipe& recipe) const;

  const Project& project_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, Found> found_;  // by the settings that choose them
};

}  // namespace pgokit::engine
