// From a recipe to a build in which each of its steps is verified to have taken effect.
#pragma once

#include "builder/finishing.hpp"
#include "builder/variant_build.hpp"
#include "runner/subject.hpp"
#include "model/results.hpp"
#include "pipeline/session.hpp"

namespace pgokit::pipeline {

struct Variant {
  VariantRecord record;
  fs::path folder;
  std::vector<fs::path> libraries;
  std::set<std::string> levels;  // the project's own -O options
  std::vector<builder::CallRecord> calls;
  Environment env;  // that its workloads need

  runner::Subject subject() const {
    return {.name = record.name,
            .build = folder,
            .program = record.program,
            .libraries = libraries,
            .env = env};
  }
};

builder::VariantBuild plan_build(const Session& session, const std::string& name,
                                 const Recipe& recipe,
                                 JobSlots::Urgency urgency = JobSlots::Urgency::now);

builder::Finishing finishing_of(const Variant& variant);

// Measures how much of a profile was applied, but accepts any share.
Variant build_recipe(const Session& session, const std::string& name, const Recipe& recipe);
// Enough of it to run, without building.
Variant as_last_built(const Session& session, const std::string& name);
void require_fresh(const Session& session, const Variant& variant);

// Both of those, unless the variant is prebuilt. Without a recipe, it takes the stored one.
Variant build_variant(const Session& session, const std::string& name,
                      const std::optional<Recipe>& recipe = {});

struct BuildOrder {
  std::string name;
  std::optional<Recipe> recipe;
};

struct BuildOutcome {
  Variant variant;
  std::exception_ptr failure;  // a Failure, where there is no variant

  const Variant& get() const {
    if (failure) std::rethrow_exception(failure);
    return variant;
  }
};

int builds_at_once(const Session& session);

// `build_variant` for each, at the same time as far as --jobs allows.
std::vector<BuildOutcome> build_together(const Session& session,
                                         const std::vector<BuildOrder>& orders);

Findings build_findings(const Session& session, const std::vector<Variant>& variants);

// `pgo build` and `pgo check`.
BuildResult build(const Session& session);
CheckResult check(const Session& session);

}  // namespace pgokit::pipeline
