// A validated pgo.toml. Paths are absolute; text with placeholders is kept as written.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/slurm_settings.hpp"
#include "recipe/recipe.hpp"
#include "support/seconds.hpp"
#include "support/shell.hpp"

namespace pgokit {

namespace fs = std::filesystem;

// Names with a value each, in the order that the user wrote them.
using Values = std::vector<std::pair<std::string, std::string>>;

struct Axis {
  std::string name;
  std::vector<std::string> values;
};
using Axes = std::vector<Axis>;

// Runs while the workload's command, its client, does.
struct Server {
  Command command;
  Command ready_command;
  std::string ready_text;
};

enum class Harness { detect, none, google_benchmark, criterion };
enum class Cover { automatic, full, pairwise };
enum class Phase { train, eval };

struct Workload {
  std::string name;
  std::string origin;  // "file:line", for messages
  Command command;
  fs::path directory;  // where it runs, and where its relative paths start
  Axes matrix;
  std::vector<Axes> exclude;
  std::optional<Axes> train;
  std::optional<Axes> eval;
  Cover cover = Cover::automatic;
  double weight = 1;
  bool overlap = false;
  Seconds timeout{600};
  std::string stdin_file;
  Environment env;
  Command setup;
  Command teardown;
  Command check;
  std::vector<std::string> outputs;
  int exit_status = 0;
  std::optional<Server> server;
  Harness harness = Harness::detect;
  std::string sweep;
  std::string items;
  uintmax_t output_limit = uintmax_t{4} << 30;  // in bytes, for each stream of a run
};

// One cell of a workload's matrix, with the inputs of one phase.
struct Configuration {
  std::string name;
  std::shared_ptr<const Workload> workload;
  Values cell;    // what the name shows
  Values inputs;  // the phase's keys
  Harness harness = Harness::none;
  std::string harness_case;
};

struct BuildSettings {
  std::string system;  // empty where nothing can be built
  std::string cc;
  std::string cxx;
  std::string subdir;
  std::vector<std::string> args;
  std::vector<std::string> targets;
  std::string program;
  Command command;
};

// A [variant.NAME] table.
struct OwnVariant {
  std::string name;
  Recipe settings;
  bool optimize = false;  // with the chosen variant's steps, and a profile of its own
};

struct TrainSettings {
  bool normalize = true;
  bool protect_untrained = true;
  double min_freshness = 0.9;
};

// A build is held if it takes over `ratio` times what release does, and at least `least_bytes`
// more.
struct CostLimit {
  double ratio = 0;  // 0 for no limit
  int64_t least_bytes = 0;
};

struct CostLimits {
  CostLimit memory;
  CostLimit size;
};

struct BenchSettings {
  std::optional<Seconds> budget;
  double min_effect = 0.01;
  int warmup = 1;
  CostLimits limits = {{1.25, 16 << 20}, {2, 256 << 10}};
};

struct SearchSettings {
  bool enabled = true;
  std::optional<Seconds> budget;
};

struct Project {
  std::string name;
  fs::path file;
  fs::path root;  // the file's folder
  fs::path source;
  fs::path profiles;
  BuildSettings build;
  TrainSettings train;
  BenchSettings bench;
  SearchSettings search;
  SlurmSettings slurm;
  uintmax_t cache_bytes = uintmax_t{5} << 30;
  std::vector<std::shared_ptr<const Workload>> workloads;
  std::vector<OwnVariant> variants;
};

}  // namespace pgokit
