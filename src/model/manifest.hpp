// What profiles/manifest.json says of the stored profile. See docs/formats.md.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/recipe.hpp"

namespace pgokit {

struct FunctionShare {
  std::string name;  // demangled
  double share = 0;
};

// Digests of what a configuration does, which hold in any checkout.
struct WorkIdentity {
  std::string command;              // as written
  std::string work;                 // with each file's contents in place of its name
  std::vector<std::string> inputs;  // the contents of each file that it names
};

struct Contribution {
  std::string name;
  double weight = 1;
  uint64_t count = 0;       // the sum of its counters
  uint64_t multiplier = 1;  // what the merge scaled them by
  double share = 0;         // of the merged profile
  WorkIdentity identity;
  std::vector<FunctionShare> hot_functions;
};

struct StoredProfile {
  std::string file;
  std::string digest;
  Counting counting = Counting::plain;
  bool normalized = true;
  bool protect_untrained = true;
};

// A variant's recipe, and the names of the profiles that it needs.
struct TrainedVariant {
  Candidate candidate;
  CompilerId compiler;
  Counting counting = Counting::plain;
  std::string profile;
  std::string bolt_profile;
};

struct BuildRecord {
  std::string system;
  std::vector<std::string> args;
  std::vector<std::string> targets;
};

struct Manifest {
  int format = 0;
  std::string project;
  CompilerId compiler;
  BuildRecord build;
  StoredProfile profile;
  std::vector<Contribution> configurations;
  std::string chosen;
  std::string held_because;  // why the last `pgo run` said not to ship it, if it did
  std::map<std::string, TrainedVariant> variants;
  Flags flags;  // of the chosen variant, with {profiles} for the manifest's folder
};

// How much of a profile's weight the compiler matched to today's source.
struct Freshness {
  double share = 0;
  std::vector<FunctionShare> lost;
};

// How much of a run executed code that training never reached.
struct Coverage {
  double untrained_share = 0;
  std::vector<FunctionShare> functions;
};

}  // namespace pgokit
