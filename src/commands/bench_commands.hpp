// Benchmarks that need no pgo.toml. Their runs are stored beside where it would be.
#pragma once

#include "commands/options.hpp"
#include "model/run.hpp"
#include "support/progress.hpp"

namespace pgokit::commands {

struct CommandsRequest {
  std::vector<std::string> commands;
  std::string shell;
  std::string setup;
  std::string teardown;
  std::string stdin_file;
  std::string items;
  std::vector<std::string> matrix;  // each NAME=VALUE,VALUE
  std::string sweep;                // likewise
  std::optional<Seconds> timeout;
};

// `pgo bench 'CMD A' 'CMD B'`.
Run benchmark_commands(const CommandsRequest& request, const Options& options, Progress& progress);

// `pgo import`.
Run import_run(const std::vector<fs::path>& files, const Options& options, Progress& progress);

}  // namespace pgokit::commands
