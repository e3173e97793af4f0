// Makes the profiles that recipes need, training once for all that can share the counts. The files
// are in .pgo/ until a command stores them.
#pragma once

#include "engine/collector.hpp"

namespace pgokit::engine {

class Profiles {
 public:
  Profiles(const Context& context, const Toolchains& toolchains, Builds& builds,
           Collector& collector)
      : context_(context), toolchains_(toolchains), builds_(builds), collector_(collector) {}

  // The variant with its trained files, if it needs any.
  Variant train(Variant variant);

  // The counts of the plain instrumented build, which every other profile is compared with.
  const Collected& plain();

  // What each configuration gives to a plain profile that is weighed as `recipe`'s is.
  std::vector<Contribution> contributions(const Recipe& recipe);

 private:
  struct Merged {
    fs::path file;
    std::vector<Contribution> contributions;
  };

  const Collected& counts_for(const Variant& variant);
  const Merged& first_profile(const Variant& variant);
  std::vector<Contribution> merge(const Collected& collected, const Recipe& recipe,
                                  const fs::path& output) const;
  fs::path add_second_round(const Variant& variant);
  fs::path train_bolt(const Variant& variant);
  fs::path folder() const { return context_.workspace.new_profiles(); }
  fs::path draft(const Recipe& recipe, const std::string& name) const;

  const Context& context_;
  const Toolchains& toolchains_;
  Builds& builds_;
  Collector& collector_;
  std::optional<Collected> plain_;
  // Each by the digest of the part of a recipe that decides it.
  std::map<std::string, Collected> counts_;
  std::map<std::string, Merged> first_profiles_;
  std::map<std::string, TrainedFiles> trained_;
};

}  // namespace pgokit::engine
