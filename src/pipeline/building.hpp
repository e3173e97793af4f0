// From a variant's name to a verified build.
#pragma once

#include "builder/variant_build.hpp"
#include "executor/subject.hpp"
#include "model/results.hpp"
#include "pipeline/session.hpp"

namespace pgokit::pipeline {

struct Variant {
  VariantRecord record;
  fs::path folder;
  std::vector<fs::path> libraries;

  executor::Subject subject() const {
    return {
        .name = record.name, .build = folder, .program = record.program, .libraries = libraries};
  }
};

// Throws if the variant needs the stored profile, and that is missing or from another compiler.
Recipe recipe_of(const Session& session, const std::string& name);
builder::VariantBuild plan_build(const Session& session, const std::string& name,
                                 const Recipe& recipe);

// Measures how much of a profile was applied, but accepts any share.
Variant build_recipe(const Session& session, const std::string& name, const Recipe& recipe);

// Throws unless enough of the profile was applied.
Variant build_variant(const Session& session, const std::string& name);

// Says so where only a part of a profile was applied.
Findings freshness_findings(const std::vector<VariantRecord>& variants);

// `pgo build` and `pgo check`.
BuildResult build(const Session& session);
CheckResult check(const Session& session);

}  // namespace pgokit::pipeline
