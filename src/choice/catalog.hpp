// The variants that have names: built in, stored in the manifest, or defined in pgo.toml.
#pragma once

#include "engine/toolchains.hpp"
#include "model/manifest.hpp"

namespace pgokit::choice {

// Ends the name of a contender that would otherwise have the chosen variant's.
inline constexpr const char* retrained_suffix = "+new";

std::vector<std::string> variant_names(const Project& project, const Manifest& manifest);

// The manifest's spelling of a trained variant.
StoredVariant stored_form(const Recipe& recipe, const CompilerId& compiler);

class Catalog {
 public:
  // Reads the manifest, so the project's lock should be held.
  Catalog(const Project& project, const engine::Toolchains& toolchains);

  // Empty if none is stored.
  const Manifest& manifest() const { return manifest_; }
  // Throws unless a profile is stored, and intact.
  fs::path plain_profile() const;

  bool has(const std::string& name) const;
  void require(const std::string& name) const;
  // Without its profiles. Throws if there is none of that name, or its compiler lacks a step.
  Variant untrained(const std::string& name) const;
  // With its stored profiles. Throws if one is missing, damaged or from another compiler.
  Variant stored(const std::string& name) const;
  // The user's variant, with as many of the steps of `model` as its compiler has.
  Variant optimised_like(const OwnVariant& own, const Recipe& model) const;

  // What is chosen or contending, as far as it still applies with today's compiler and pgo.toml.
  std::optional<Variant> chosen() const { return carried_over(manifest_.chosen); }
  std::optional<Variant> contender() const { return carried_over(manifest_.contender); }
  std::vector<Variant> stored_built_ins() const;

 private:
  std::optional<Variant> carried_over(const std::string& name) const;
  Variant as_written(const std::string& name) const;
  StoredVariant entry_for(const Variant& variant) const;

  const Project& project_;
  const engine::Toolchains& toolchains_;
  Manifest manifest_;
};

}  // namespace pgokit::choice
