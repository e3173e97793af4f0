// The messages between pgo and a supervisor, over a stream socket. An empty request asks the
// supervisor to stop whatever is running. Receiving gives nothing once the other side is gone.
#pragma once

#include <optional>

#include "process/invocation.hpp"

namespace pgokit::process {

void send(int socket, const Request& request);
void send(int socket, const std::vector<Result>& results);
std::optional<Request> receive_request(int socket);
std::optional<std::vector<Result>> receive_results(int socket);

}  // namespace pgokit::process
