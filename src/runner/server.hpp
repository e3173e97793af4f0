// A server under test: started, awaited, and stopped with SIGTERM once its client is done.
#pragma once

#include <optional>

#include "process/supervisor.hpp"

namespace pgokit::runner {

// A TCP port on the loopback address that nothing is using.
int free_port();

class RunningServer {
 public:
  // `what` names it in messages.
  RunningServer(process::Invocation invocation, std::string what,
                std::vector<process::SizeLimit> limits, const process::AccessLog* log);

  // Until `probe` succeeds or, without one, until the server has printed `text`.
  void await_ready(const std::optional<process::Invocation>& probe, const std::string& text,
                   Seconds timeout);

  // Throws if the server failed.
  process::Result stop();

 private:
  process::Invocation invocation_;
  std::string what_;
  std::vector<process::SizeLimit> limits_;
  const process::AccessLog* log_;
  process::Supervisor supervisor_;
};

}  // namespace pgokit::runner
