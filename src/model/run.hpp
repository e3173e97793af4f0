// A benchmark as it is stored: raw samples and their circumstances. Every figure that a report
// shows is derived from this.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/build_facts.hpp"
#include "model/finding.hpp"
#include "model/manifest.hpp"
#include "model/project.hpp"

namespace pgokit {

enum class Better { lower, higher, neither };

struct Metric {
  std::string name;
  double value = 0;
  std::string unit;
  Better better = Better::lower;
  bool is_phase = false;  // a part of the run's time, in seconds
};

enum class Mode {
  cold,    // warm-up
  solo,    // alone on the machine
  shared,  // together with the other variants, on one core
};

// One run of one variant. Samples with the same round are a pair.
struct Sample {
  int round = 0;
  Mode mode = Mode::solo;
  Seconds wall{};
  Seconds cpu{};
  int64_t peak_bytes = 0;
  std::optional<Seconds> reported;  // one iteration, as the program itself timed it
  std::vector<Metric> metrics;
  std::optional<Seconds> system;  // the part of `cpu` in the kernel, where that is known
};

struct Series {
  std::string variant;
  std::vector<Sample> samples;
};

enum class Method { solo_wall, shared_cpu, self_timed, unpaired };

struct Machine {
  std::string cpu;
  int cores = 0;
  std::string system;
  std::string governor;
  double load = 0;
};

// Everything measured for one configuration.
struct Measurement {
  std::string configuration;
  std::string workload;
  Values cell;
  double weight = 1;
  bool held_out = false;
  Method method = Method::solo_wall;
  std::string why_not_shared;
  bool stopped_early = false;  // on seeing the answer, which calls for a wider interval
  double items = 0;
  std::string item_unit;
  std::string sweep;
  std::optional<Coverage> coverage;
  std::vector<Series> series;
  std::optional<Machine> machine;         // the farm's node, where it was not timed here
  std::vector<std::string> not_compared;  // outputs of which some part was left out
  bool nothing_compared = false;          // but the exit status, and no check judged the runs
};

struct VariantRecord {
  std::string name;
  std::string program;
  int64_t bytes = 0;
  std::optional<Freshness> freshness;
  std::vector<std::string> steps;
  Seconds build_time{};   // from scratch, without training
  bool is_own = false;    // defined in pgo.toml
  bool contender = true;  // false for a variant that is timed for information only
  BuildFacts facts;
  std::string recipe;         // its digest, with its profiles
  std::string binaries;       // a digest of its program and libraries
  int64_t library_bytes = 0;  // of its own shared libraries
};

// One result of the search. It is from training inputs, and picked among many, so proves nothing.
struct RaceResult {
  std::string candidate;
  std::string against;
  double training_speedup = 1;
};

struct TimeSpent {
  std::string activity;
  Seconds time{};
};

// Configurations that cross-validation trains on, or leaves out, together.
struct Group {
  std::string name;
  std::vector<std::string> timed;  // its held-out configurations
  std::vector<double> overlaps;    // of its profile with each group's
  double overlap_with_rest = 0;
};

// Text that must not be published, and what a report shows in its place.
struct PrivateWord {
  std::string text;
  std::string stand_in;
};

enum class RunKind { project, commands, imported, crossval };

// How much of the project's work a comparison covers. Only the whole can show that a build is good.
enum class Scope { whole, partial, placeholder };

struct Run {
  int64_t id = 0;
  RunKind kind = RunKind::project;
  std::string project;
  std::string started;
  std::string command;
  uint64_t seed = 0;
  double min_effect = 0.01;
  Machine machine;
  std::string compiler;
  std::string commit;
  std::string profile;
  size_t trained_configurations = 0;
  std::string chosen;                   // empty: whichever contender is fastest
  std::vector<VariantRecord> variants;  // the baseline first
  std::vector<RaceResult> attempts;
  std::vector<Measurement> measurements;
  Findings findings;
  std::vector<TimeSpent> time_spent;  // adds up to the command's wall time
  std::vector<Group> groups;          // of a cross-validation
  // As they were then and there. Only those are stored that the run mentions anyway.
  std::vector<PrivateWord> private_words;
  Scope scope = Scope::whole;
  std::string state;  // a digest of the source, pgo.toml and compiler that were judged
  // A run is judged by the rules of its time, and 0.3.0 had neither of these.
  CostLimits limits;
  bool judges_averages = false;

  const Machine& machine_of(const Measurement& measurement) const {
    return measurement.machine ? *measurement.machine : machine;
  }
};

}  // namespace pgokit
