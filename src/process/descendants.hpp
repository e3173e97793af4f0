#pragma once

#include <sys/types.h>

#include <cstdint>
#include <vector>

namespace pgokit::process {

struct Descendant {
  pid_t id = 0;
  uint64_t cpu_ticks = 0;
};

// Whether threads other than the first did a real part of the work of a child that has ended but is
// not yet reaped.
bool used_threads(pid_t child);

// Every process below this one, whatever its session or group.
std::vector<Descendant> descendants();

// Whether it reached any: those of another user cannot be.
bool signal_descendants(int signal);

}  // namespace pgokit::process
