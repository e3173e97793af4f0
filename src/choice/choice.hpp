// The one rule for what pgo-build and the CMake module make. It changes a copy of the manifest,
// which a command stores once, when all is decided.
//
// A hold or a fault belongs to a recipe, and outlasts retraining. A `ship` belongs to the recipe
// with the very profiles and compiler that were judged.
#pragma once

#include "choice/catalog.hpp"
#include "engine/faults.hpp"
#include "verdict/analysis.hpp"

namespace pgokit::choice {

// Whether pgo-build could make it from today's source, for shipping.
bool can_be_chosen(const Recipe& recipe);

// Whether `name` is another file of workloads than the project's. One that is gone is not.
bool is_other_config(const Project& project, const std::string& name);

class Choice {
 public:
  Choice(const Project& project, const engine::Toolchains& toolchains, const Catalog& catalog);

  const Manifest& manifest() const { return manifest_; }
  // Null if no comparison has said anything of it.
  const StoredVerdict* verdict_on(const Recipe& recipe) const;
  // Whether it shipped, with the profiles that it has.
  bool is_measured(const Recipe& trained) const;
  // Why today's workloads cannot clear its hold or fault, if they cannot.
  std::optional<std::string> why_too_narrow_for(const Recipe& recipe) const;
  // Whether it crashed or gave wrong output, and no comparison has passed since.
  bool is_broken(const Recipe& recipe) const;
  void require_unbroken(const Variant& variant) const;

  // Replaces the profiles of every variant. `chosen` and `contender` must be stored again.
  void replace_training(const Recipe& plain, std::vector<Contribution> contributions);
  void store(const Variant& trained);

  // As the user does with `pgo-train --variants`, which overrides a hold.
  void choose(const Variant& trained);
  // `pgo`, or `release` if that is held or broken.
  void choose_default(const Variant& pgo);
  void set_contender(const Variant& trained);

  void record(const engine::Fault& fault);
  // `compared` are the run's variants. Gives whether that settled what is chosen. With
  // `hold_means_release`, a hold of any variant does.
  bool record(const verdict::Analysis& analysis, const std::vector<Variant>& compared,
              bool hold_means_release);

  // Whether the chosen variant gave way to `release`.
  bool fell_back() const { return fell_back_; }

  // Writes profiles/, if anything changed. New profiles are in `from`.
  void save(const fs::path& from) const;

 private:
  void set_verdict(const Variant& variant, Judgement judgement, const std::string& reason,
                   bool is_harmful);
  void fall_back_to_release(const std::string& reason);
  std::string build_of(const Recipe& trained) const;

  const Project& project_;
  const engine::Toolchains& toolchains_;
  const Catalog& catalog_;
  Manifest manifest_;
  bool has_new_training_ = false;
  bool fell_back_ = false;
};

}  // namespace pgokit::choice
