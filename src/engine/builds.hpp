// Builds recipes, each once in a command. A recipe that needs training must have had it.
#pragma once

#include <exception>

#include "builder/variant_build.hpp"
#include "engine/build.hpp"
#include "engine/context.hpp"
#include "engine/toolchains.hpp"

namespace pgokit::engine {

struct BuildOutcome {
  Build build;
  std::exception_ptr failure;  // a Failure, where there is no build

  const Build& get() const {
    if (failure) std::rethrow_exception(failure);
    return build;
  }
};

class Builds {
 public:
  Builds(const Context& context, const Toolchains& toolchains)
      : context_(context), toolchains_(toolchains) {}

  // Fails if too little of a profile was applied.
  Build build(const Variant& variant);
  // The same for each, at the same time as far as --jobs allows.
  std::vector<BuildOutcome> build_all(const std::vector<Variant>& variants);
  // Accepts any share of a profile.
  Build build_however_stale(const Variant& variant);

  // Fails if anything that this command's builds were made from has changed since, as they could
  // then differ by more than their recipes.
  void require_unchanged();

  // The next request for it runs the build again.
  void forget(const std::string& name);
  // Its files go when the command ends, unless another variant has the same recipe.
  void discard(const std::string& name);

  builder::VariantBuild plan(const Variant& variant,
                             JobSlots::Urgency urgency = JobSlots::Urgency::now) const;
  fs::path source_of(const Recipe& recipe) const;
  int most_at_once() const;
  // Whether `release` may be built while training goes on.
  bool may_build_release_early() const {
    return most_at_once() > 1 && !toolchains_.picked_another_compiler();
  }

 private:
  bool is_configured_alike(const Recipe& first, const Recipe& second) const;
  // Must be called while the failure is being handled.
  std::exception_ptr with_advice(const Failure& failure, const Recipe& recipe) const;
  bool is_made(const Variant& variant);
  Build make(const Variant& variant);
  builder::Built run(const Variant& variant);

  const Context& context_;
  const Toolchains& toolchains_;
  std::mutex mutex_;
  std::map<std::string, builder::VariantBuild> finished_;  // by area
  std::map<std::string, Build> made_;  // by the link in .pgo/build/ that each is run through
};

}  // namespace pgokit::engine
