#include "toolchain/bolt.hpp"

#include "process/run.hpp"
#include "process/spawn.hpp"
#include "support/collections.hpp"

namespace pgokit::toolchain {
namespace {

// BOLT finds its runtime from the path that it was started by, so links are resolved.
fs::path tool(const std::string& name) {
  const auto bolt = find_bolt();
  if (!bolt)
    throw Failure(ErrorCode::no_bolt, "found no llvm-bolt",
                  "Debian: apt install bolt-22 libbolt-22-dev");
  return fs::canonical(*bolt).replace_filename(name);
}

void run_bolt(const fs::path& program, const fs::path& output, const Command& options) {
  Command command = {tool("llvm-bolt"), program, "-o", output};
  append(command, options);
  process::require({.command = command, .output = output.string() + ".log"}, ErrorCode::bolt_failed,
                   "llvm-bolt");
}

}  // namespace

std::optional<fs::path> find_bolt() {
  for (int version = 22; version >= 19; --version) {
    if (auto bolt = process::find_program("llvm-bolt-" + std::to_string(version))) return bolt;
  }
  return process::find_program("llvm-bolt");
}

void bolt_instrument(const fs::path& program, const fs::path& counts, const fs::path& output) {
  run_bolt(program, output,
           {"-instrument", "-instrumentation-file=" + (counts / "counts").string(),
            "-instrumentation-file-append-pid"});
}

void bolt_merge(const fs::path& counts, const fs::path& output) {
  std::vector<fs::path> files = files_below(counts);
  if (files.empty()) {
    throw Failure(ErrorCode::no_profile, "the workloads left no profile for BOLT",
                  "BOLT counts only processes that return from main or call exit.");
  }
  Command command = {tool("merge-fdata")};
  for (const fs::path& file : files) command.push_back(file.filename());
  process::require({.command = command,
                    .directory = counts,
                    .output = output,
                    .errors = output.string() + ".log"},
                   ErrorCode::bolt_failed, "merge-fdata");
}

void bolt_optimise(const fs::path& program, const fs::path& profile, const fs::path& output) {
  // No folding of identical functions, which would make their addresses equal.
  run_bolt(program, output,
           {"-data=" + profile.string(), "-reorder-blocks=ext-tsp", "-reorder-functions=cdsort",
            "-split-functions", "-split-all-cold", "-stale-threshold=10"});
}

}  // namespace pgokit::toolchain
