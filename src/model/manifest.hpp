// What profiles/manifest.json says of the stored profile. See docs/formats.md.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/flags.hpp"
#include "recipe/recipe.hpp"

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
  std::vector<std::string> read;    // and of each file of data that its training run read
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

// A recipe's steps, in their stored spelling.
struct StoredSteps {
  std::vector<std::string> steps;
  std::map<std::string, double> weights;
  std::vector<std::string> withheld;
};

// A variant's steps, and the names of the profiles that it needs.
struct StoredVariant {
  StoredSteps candidate;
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

// `broken` is for wrong output or a crash.
enum class Judgement { hold, broken, ship };

// What the latest comparison that had anything to say of a recipe said.
struct StoredVerdict {
  std::string variant;
  Judgement judgement = Judgement::hold;
  std::string reason;
  std::string build;          // the digest of the recipe with the profiles that it had then
  std::string config;         // the name of the file that had the workloads
  size_t configurations = 0;  // how many of them it had for timing
};

struct Manifest {
  int format = 0;
  std::string project;
  CompilerId compiler;
  BuildRecord build;
  StoredProfile profile;
  std::vector<Contribution> configurations;
  std::string config = "pgo.toml";  // the name of the file that had them
  std::string chosen;               // empty before any training or verdict
  std::string held_because;         // why the chosen variant is held, or `release` took its place
  std::string contender;  // the variant that `pgo bench` goes on with, beside the chosen one
  std::map<std::string, StoredVariant> variants;
  std::map<std::string, StoredVerdict> verdicts;  // by the digest of the untrained recipe

  // These follow from the rest, and are for the CMake module.
  Flags flags;                   // of the chosen variant, with {profiles} for the manifest's folder
  bool measured = false;         // it had the verdict `ship`, with these very profiles
  bool needs_pgo_build = false;  // it has settings in pgo.toml, which the flags leave out

  bool has_training() const { return !profile.file.empty(); }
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
