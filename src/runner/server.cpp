#include "runner/server.hpp"

#include <fcntl.h>
#include <netinet/in.h>

#include <csignal>

#include "process/run.hpp"
#include "support/text.hpp"

namespace pgokit::runner {

int free_port() {
  const Descriptor probe(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (::bind(probe.get(), generic, size) != 0 || ::getsockname(probe.get(), generic, &size) != 0) {
    throw Failure(ErrorCode::no_port, "found no free port on the loopback address",
                  "Check that the loopback interface is up.");
  }
  return ntohs(address.sin_port);
}

RunningServer::RunningServer(process::Invocation invocation, std::string what,
                             std::vector<process::SizeLimit> limits, const process::AccessLog* log)
    : invocation_(std::move(invocation)),
      what_(std::move(what)),
      limits_(std::move(limits)),
      log_(log),
      supervisor_(log) {
  write_file(invocation_.output, "");  // an earlier run's text must not pass for readiness
  // Kept, because a server may fork and leave its child to serve.
  supervisor_.start(
      {.invocations = {invocation_}, .strays = process::Strays::keep, .limits = limits_});
}

void RunningServer::await_ready(const std::optional<process::Invocation>& probe,
                                const std::string& text, Seconds timeout) {
  std::optional<process::Supervisor> prober;
  if (probe) prober.emplace(log_);
  const Descriptor log = open_file(invocation_.output, O_RDONLY);
  std::string printed;  // only the latest part
  const auto has_printed = [&] {
    while (!contains(printed, text)) {
      printed.erase(0, printed.size() - std::min(printed.size(), text.size()));
      if (!read_more(log, printed, invocation_.output)) return false;
    }
    return true;
  };
  const auto is_ready = [&] {
    if (!probe) return has_printed();
    const process::Result result =
        prober->run({.invocations = {*probe}, .timeout = timeout, .limits = limits_}).front();
    if (!result.start_error.empty()) {
      throw process::failure_of(ErrorCode::workload_failed, "the 'ready' command of " + what_,
                                *probe, result);
    }
    return result.ended_with(0);
  };
  for (const Stopwatch clock; !is_ready();) {
    const auto ended = supervisor_.result(Seconds(0.01));
    if (ended && !(ended->ended_with(0) && ended->left_strays) && !is_ready()) {
      throw process::failure_of(ErrorCode::workload_failed, what_ + ", before it was ready,",
                                invocation_, *ended);
    }
    if (clock.elapsed() > timeout) {
      throw process::failure_with_log(
          ErrorCode::workload_failed, what_ + " was not ready within the workload's timeout",
          invocation_, "Check 'ready'. A server must flush the text that it prints.");
    }
  }
}

process::Result RunningServer::stop() {
  const bool ended_by_itself = supervisor_.result(Seconds(0)).has_value();
  process::Result result = supervisor_.stop();
  const bool we_killed_it = !ended_by_itself && result.signal == SIGKILL;
  if (!result.ended_with(0) && !result.ended_with(128 + SIGTERM) && !we_killed_it) {
    throw process::failure_of(ErrorCode::workload_failed, what_, invocation_, result);
  }
  return result;
}

}  // namespace pgokit::runner
