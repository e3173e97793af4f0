// pgo's handle on one supervisor process (see supervision.hpp). No process that was started
// through it outlives it. For one thread at a time.
#pragma once

#include <sys/types.h>

#include <optional>

#include "process/access_log.hpp"
#include "process/invocation.hpp"

namespace pgokit::process {

// From now on each supervisor holds a shared lock on `file` while it has processes. So after pgo is
// killed, the next command can wait until they are gone.
void lock_while_running(const fs::path& file);

class Supervisor {
 public:
  // With a log, its commands are watched.
  explicit Supervisor(const AccessLog* log = nullptr);
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  // One result for each invocation.
  std::vector<Result> run(const Request& request);

  // For a server: one command that runs while the caller goes on.
  void start(Request request);
  // Waits up to `patience` for the command to end by itself.
  std::optional<Result> result(Seconds patience);
  Result stop();

  // An interrupt ends it.
  bool is_alive() const { return static_cast<bool>(socket_); }

 private:
  std::vector<Result> receive();
  void shut_down();

  std::optional<Result> ended_;
  Descriptor socket_;
  pid_t id_ = 0;
};

}  // namespace pgokit::process
