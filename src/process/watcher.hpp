// Logs what a tree of processes opens, runs, looks for, lists and connects to, static programs too.
//
// It is a tracer, and a seccomp filter stops the tracees at only those calls. Seccomp's own
// notification would do without ptrace, but lets a signal fail an open() or stat() with EINTR,
// which no program expects.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>
#include <unordered_set>

#include "process/watched_calls.hpp"

namespace pgokit::process {

class Watcher {
 public:
  explicit Watcher(Descriptor log) : log_(std::move(log)) {}

  // As fork(), with the child and all below it watched, or else the log saying that they are not.
  // They die with this process.
  pid_t fork(Watched watched);

  // Takes the status of a tracee that waitpid() found stopped, and lets it go on.
  void resume(pid_t tracee, int status);

 private:
  void on_call(pid_t tracee);
  void on_argument(pid_t tracee, const WatchedCall& call, std::span<const uint64_t> arguments);
  void on_address(pid_t tracee, Access::Kind kind, uint64_t address, size_t size);
  void on_new_program(pid_t tracee);
  void add_interpreters(pid_t tracee, fs::path script);
  void add_path(Access::Kind kind, const fs::path& path);
  void add(Access::Kind kind, const std::string& name);
  bool is_new(Access::Kind kind, const std::string& name);
  std::string memory_of(pid_t tracee, uint64_t address, size_t size);

  Descriptor log_;
  std::unordered_set<std::string> seen_;
  pid_t supervisor_ = 0;
  bool has_limit_ = true;
  size_t calls_ = 0;  // but for those of the supervisor
};

}  // namespace pgokit::process
