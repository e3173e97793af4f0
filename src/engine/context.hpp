// The facts of one command that every part of the engine works from. None of them changes.
#pragma once

#include <memory>

#include "model/project.hpp"
#include "store/workspace.hpp"
#include "support/progress.hpp"

namespace pgokit::farm {
class ShardSet;
}

namespace pgokit::engine {

enum class ExecutorKind { local, slurm };

struct Options {
  int jobs = 1;
  std::vector<std::string> only;
  ExecutorKind executor = ExecutorKind::local;
  Counting counters = Counting::plain;           // the cheapest that training may use
  std::shared_ptr<const farm::ShardSet> shards;  // which `pgo merge` takes counts from
  uint64_t seed = 0;
  bool overlap = false;
  bool resume = false;
};

struct Context {
  Project project;
  Options options;
  store::Workspace workspace;
  fs::path scratch;  // lasts as long as the command, and is made when it is first written to
  Progress& progress;

  fs::path job_slots() const { return scratch / "slots"; }
};

}  // namespace pgokit::engine
