#pragma once

#include "commands/gated_run.hpp"
#include "commands/options.hpp"

namespace pgokit::commands {

// `pgo report`: a stored run, by default the last. With --gate, it builds what pgo-build would, to
// see that it is the binary which the run judged.
GatedRun recall(const Options& options, std::optional<int64_t> id, Progress& progress);

}  // namespace pgokit::commands
