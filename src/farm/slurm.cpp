#include "farm/slurm.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <array>

#include "farm/slurm_output.hpp"
#include "process/spawn.hpp"
#include "process/supervisor.hpp"
#include "support/collections.hpp"
#include "support/memory_file.hpp"
#include "support/text.hpp"

namespace pgokit::farm::slurm {
namespace {

// The user's defaults that would hide our jobs from us, or keep sbatch from returning.
Command without_defaults(const Command& command) {
  Command line = {"env"};
  for (const auto& [name, value] : whole_environment()) {
    if (has(std::array{"SQUEUE", "SCANCEL", "SINFO"}, name.substr(0, name.find('_'))) ||
        has(std::array{"SBATCH_WAIT", "SBATCH_CLUSTERS", "SBATCH_ERROR"}, name))
      append(line, {"-u", name});
  }
  append(line, command);
  return line;
}

std::string ask(const Command& command, const fs::path& directory = {}) {
  if (!process::find_program(command.front())) {
    throw UsageError(ErrorCode::no_slurm, "--executor slurm needs " + command.front() + " on PATH",
                     "Run pgo where you submit jobs. Debian: apt install slurm-client");
  }
  const MemoryFile output;
  const MemoryFile errors;
  const process::Invocation invocation{.command = without_defaults(command),
                                       .directory = directory,
                                       .output = output.path(),
                                       .errors = errors.path()};
  // A supervisor of its own, so that an interrupted sbatch is gone before its job is cancelled.
  if (process::Supervisor().run({.invocations = {invocation}}).front().ended_with(0))
    return output.read();

  const std::string message =
      command.front() + " failed:\n  " + replace_all(tail_of(invocation.errors), "\n", "\n  ");
  if (tells_of_lost_connection(message)) {
    throw Unreachable(ErrorCode::slurm_unreachable,
                      "Slurm's controller does not answer. " + message,
                      "When `scontrol ping` shows it up, run the same command again. It takes up "
                      "any jobs that it had submitted.");
  }
  throw Failure(ErrorCode::slurm_refused, message,
                "Check [slurm] in pgo.toml against what `sinfo` shows. If a limit on submitted "
                "jobs is in the way, lower max_queued there.");
}

}  // namespace

bool TaskState::has_ended() const {
  return has(std::array{"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL",
                        "OUT_OF_MEMORY", "PREEMPTED", "REVOKED", "TIMEOUT"},
             state);
}

size_t largest_array() {
  const std::string settings = ask({"scontrol", "show", "config"});
  const size_t size = number_after(settings, "\nMaxArraySize").value_or(0);
  if (size == 0) {
    throw Failure(ErrorCode::slurm_refused, "this cluster allows no job arrays (MaxArraySize is 0)",
                  "Submit `pgo-train --shard I/N` as ordinary jobs instead.");
  }
  return std::clamp<size_t>(number_after(settings, "max_array_tasks").value_or(size), 1, size);
}

std::string submit(const std::string& name, const Command& arguments, const fs::path& directory) {
  Command command = {"sbatch", "--parsable", "--job-name=" + name};
  append(command, arguments);
  return array_id_in(ask(command, directory));
}

std::vector<TaskState> tasks_named(const std::string& name) {
  return tasks_in(ask(
      {"squeue", "--noheader", "--me", "--all", "--states=all", "--name=" + name, task_format}));
}

void cancel(const std::string& name, Progress& progress) {
  const Descriptor nothing = open_file("/dev/null", O_RDWR);
  const process::Invocation invocation{
      without_defaults({"scancel", "--name=" + name, fmt::format("--user={}", ::getuid())})};
  // In its own session, out of reach of a second Ctrl-C.
  process::Spawner spawner(invocation, {nothing.get(), nothing.get(), nothing.get()},
                           process::Session::own);
  if (process::wait_for(spawner.start()) != 0)
    progress.note("Slurm could not be told to stop. When it can, run: scancel --name=" + name);
}

bool forces_sharing(const std::string& partition) {
  const std::string setting =
      ask({"sinfo", "--noheader", "--partition=" + partition, "--format=%h"});
  return number_after(setting, "FORCE:").value_or(1) > 1;
}

}  // namespace pgokit::farm::slurm
