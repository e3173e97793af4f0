// The supervisor's parent. Whichever of the two is killed, the other stops what they had started.
#pragma once

#include "process/access_log.hpp"

namespace pgokit::process {

// Forks, and returns in the child alone. The parent exits once nothing is left below it. If its
// standard output is a file, it logs there what they all touch; see watcher.hpp.
void continue_below_guardian(Watched watched);

}  // namespace pgokit::process
