// A CMake project that uses the module: its source is in "app", and it is built in "build".
#pragma once

#include <set>

#include "sandbox/sandbox.hpp"

namespace pgokit::test {

class Consumer : public Sandbox {
 protected:
  using Names = std::set<std::string>;

  static constexpr const char* made_up_profile = "pgo-0123456789abcdef.profdata";

  Consumer();

  // `body` follows project() and find_package(pgokit).
  void write_project(const std::string& body, const std::string& languages = "C") const;

  // The executable "app", optimised, whose exit status is the macro STATUS (by default 0).
  void write_simple_project(const std::string& more = "") const;

  // A source file for each name, which defines the function NAME_function.
  void write_sources(const Names& names) const;

  // The module only passes flags on, so most tests need no training: they follow -DPROFILED.
  static Json made_up_manifest();
  void store(const Json& manifest, const fs::path& folder = "app/profiles") const;

  // Release, Ninja and Clang 22, unless `options` differ.
  Ran configure(const Command& options = {}, const Environment& env = {}) const;
  Ran must_configure(const Command& options = {}, const Environment& env = {}) const;
  Ran build(const std::string& target = "all", const std::string& config = "Release") const;
  Ran must_build(const std::string& target = "all", const std::string& config = "Release") const;

  // The sources, other than the stamp, whose compile command holds `flag`.
  Names compiled_with(const std::string& flag) const;

  // The profile that `pgo inspect` finds in a binary; empty if none.
  std::string stamp_of(const fs::path& binary) const;

  // CMake wraps its errors, so this joins the lines of both streams.
  static std::string said(const Ran& ran);
};

}  // namespace pgokit::test
