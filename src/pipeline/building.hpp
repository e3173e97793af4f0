// From a recipe to a build in which each of its steps is verified to have taken effect.
#pragma once

#include "builder/finishing.hpp"
#include "builder/variant_build.hpp"
#include "executor/subject.hpp"
#include "model/results.hpp"
#include "pipeline/session.hpp"

namespace pgokit::pipeline {

struct Variant {
  VariantRecord record;
  fs::path folder;
  std::vector<fs::path> libraries;
  std::set<std::string> levels;  // the project's own -O options
  std::vector<builder::CallRecord> calls;

  executor::Subject subject() const {
    return {
        .name = record.name, .build = folder, .program = record.program, .libraries = libraries};
  }
};

builder::VariantBuild plan_build(const Session& session, const std::string& name,
                                 const Recipe& recipe);
builder::Finishing finishing_of(const Session& session, const Variant& variant);

// Measures how much of a profile was applied, but accepts any share.
Variant build_recipe(const Session& session, const std::string& name, const Recipe& recipe);
void require_fresh(const Session& session, const Variant& variant);

// Both of those, unless the variant is prebuilt. Without a recipe, it takes the stored one.
Variant build_variant(const Session& session, const std::string& name,
                      const std::optional<Recipe>& recipe = {});

Findings build_findings(const Session& session, const std::vector<Variant>& variants);

// `pgo build` and `pgo check`.
BuildResult build(const Session& session);
CheckResult check(const Session& session);

}  // namespace pgokit::pipeline
