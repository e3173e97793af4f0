// What the command line can say, where it is absent from pgo.toml or overrides it.
#pragma once

#include "engine/context.hpp"

namespace pgokit::commands {

struct Options {
  fs::path config = "pgo.toml";
  engine::Options engine;
  std::vector<std::string> variants;
  std::optional<Seconds> budget;
  std::optional<Seconds> search_budget;
  std::optional<int> warmup;
  std::optional<double> min_effect;
  std::optional<double> threshold;
  bool gate = false;
  std::string command_line;

  // Where .pgo/ is, also when there is no pgo.toml.
  fs::path root() const { return fs::weakly_canonical(fs::absolute(config).parent_path()); }
};

// With the options in place of the settings that they override.
Project overridden(Project project, const Options& options);

// The same for pgo.toml. Throws if --variants names one that there is not.
Project load_project(const Options& options);

}  // namespace pgokit::commands
