#pragma once

#include "pipeline/commands_benchmark.hpp"
#include "pipeline/crossval.hpp"
#include "pipeline/options.hpp"

namespace pgokit::cli {

struct Arguments {
  std::string subcommand;  // empty if there is only `text` to print
  std::string text;
  pipeline::Options options;
  std::string format = "terminal";
  fs::path output;
  bool gate = false;
  bool details = false;
  bool history_too = false;
  std::vector<fs::path> files;
  std::vector<int64_t> runs;
  pipeline::CommandsRequest commands;
  pipeline::CrossvalRequest crossval;
};

// `words` starts with the program's name: pgo, pgo-train or pgo-build.
Arguments parse_arguments(std::vector<std::string> words);

}  // namespace pgokit::cli
