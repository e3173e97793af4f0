// Counts processor events in the children that start while it lives, where the machine has the
// counters and lets us read them. Elsewhere it counts nothing.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "support/descriptor.hpp"

namespace pgokit::process {

struct Event {
  const char* name;
  uint32_t type;  // as in perf_event_open(2)
  uint64_t config;
};

// Those of the usual hardware events that this machine can count.
const std::vector<Event>& hardware_events();

class EventCounters {
 public:
  explicit EventCounters(const std::vector<Event>& events);

  std::map<std::string, double> read() const;

 private:
  std::map<std::string, Descriptor> counters_;
};

}  // namespace pgokit::process
