// The body of pgokit-supervisor, the small process between pgo and everything that pgo runs.
//
// It is a process of its own for three reasons. As a subreaper it inherits every orphan of its
// commands, so it can count their CPU time and stop them. It notices pgo's death, by any signal,
// as the end of its socket. And Linux starts a child's peak memory at its parent's, so the parent
// of a measured run must be tiny.
#pragma once

#include "process/access_log.hpp"

namespace pgokit::process {

// Serves requests until the socket closes, then stops every descendant.
void supervise(int socket, Watched watched);

}  // namespace pgokit::process
