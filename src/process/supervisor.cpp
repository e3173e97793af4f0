#include "process/supervisor.hpp"

#include <sys/socket.h>

#include <mutex>
#include <system_error>

#include "process/channel.hpp"
#include "process/interrupt.hpp"
#include "process/spawn.hpp"
#include "support/error.hpp"

namespace pgokit::process {

namespace {

std::mutex running_lock_mutex;
fs::path running_lock;

}  // namespace

void lock_while_running(const fs::path& file) {
  const std::lock_guard guard(running_lock_mutex);
  running_lock = file;
}

Supervisor::Supervisor(const AccessLog* log) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "socketpair");
  }
  socket_ = Descriptor(ends[0]);
  const Descriptor far_end(ends[1]);
  Invocation invocation{.command = {installed_file("pgokit-supervisor")}};
  if (log != nullptr)
    invocation.command.push_back(std::to_string(static_cast<int>(log->watched())));
  const int output = (log != nullptr ? log->descriptor() : far_end).get();
  id_ = Spawner(invocation, {far_end.get(), output, STDERR_FILENO}, Session::own).start();
}

Supervisor::~Supervisor() { shut_down(); }

// The socket ends only when the supervisor and its guardian both have, and so all below them.
void Supervisor::shut_down() {
  if (!socket_) return;
  ::shutdown(socket_.get(), SHUT_WR);
  for (std::array<char, 4096> rest; ::read(socket_.get(), rest.data(), rest.size()) > 0;) {
  }
  socket_ = Descriptor();
  wait_for(id_);
}

std::vector<Result> Supervisor::run(const Request& request) {
  start(request);
  return receive();
}

void Supervisor::start(Request request) {
  throw_if_interrupted();
  {
    const std::lock_guard guard(running_lock_mutex);
    request.lock = running_lock;
  }
  send(socket_.get(), request);
}

std::optional<Result> Supervisor::result(Seconds patience) {
  if (wait_until_readable(ended_ ? -1 : socket_.get(), patience)) ended_ = receive().front();
  return ended_;
}

Result Supervisor::stop() {
  start({});
  if (!ended_) ended_ = receive().front();
  receive();  // the answer to the empty request
  return *std::exchange(ended_, std::nullopt);
}

std::vector<Result> Supervisor::receive() {
  try {
    while (socket_ && !wait_until_readable(socket_.get(), Seconds(60))) {
    }
  } catch (const Interrupted&) {
    shut_down();  // before anything clears up after the command
    throw;
  }
  auto results = receive_results(socket_.get());
  if (!results) {
    shut_down();
    throw Failure(ErrorCode::supervisor_died, "the process that runs pgo's commands was killed",
                  "Check whether the machine ran out of memory, then run the command again.");
  }
  return *results;
}

}  // namespace pgokit::process
