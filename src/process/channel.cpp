#include "process/channel.hpp"

#include <sys/socket.h>

#include "support/json.hpp"
#include "support/packed.hpp"

namespace pgokit::process {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Invocation, command, directory, env, input, output, errors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SizeLimit, path, bytes, files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Turn, invocation, variable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, invocations, turns, timeout, core, count_events,
                                   watch_threads, strays, limits, lock, activity)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Result, start_error, exit_status, signal, timed_out, left_strays,
                                   used_threads, wall, background, cpu, system, peak_bytes, events)

namespace {

void send_message(int socket, const Json& message) {
  std::string bytes = packed(message);
  const size_t size = bytes.size();
  bytes.insert(0, reinterpret_cast<const char*>(&size), sizeof size);
  // A peer that is gone shows at the next receive.
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t sent = ::send(socket, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0) return;
    rest.remove_prefix(sent);
  }
}

template <typename Message>
std::optional<Message> receive_message(int socket) {
  const auto fill = [&](void* buffer, size_t size) {
    return ::recv(socket, buffer, size, MSG_WAITALL) == static_cast<ssize_t>(size);
  };
  size_t size = 0;
  if (!fill(&size, sizeof size)) return std::nullopt;
  std::string bytes(size, '\0');
  if (!fill(bytes.data(), size)) return std::nullopt;
  return Json::from_msgpack(bytes).get<Message>();
}

}  // namespace

void send(int socket, const Request& request) { send_message(socket, request); }

void send(int socket, const std::vector<Result>& results) { send_message(socket, results); }

std::optional<Request> receive_request(int socket) { return receive_message<Request>(socket); }

std::optional<std::vector<Result>> receive_results(int socket) {
  return receive_message<std::vector<Result>>(socket);
}

}  // namespace pgokit::process
