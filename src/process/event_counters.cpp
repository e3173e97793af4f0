#include "process/event_counters.hpp"

#include <linux/perf_event.h>
#include <sys/syscall.h>

namespace pgokit::process {
namespace {

Descriptor open_counter(const Event& event) {
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = event.type;
  attributes.config = event.config;
  attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  attributes.disabled = 1;
  attributes.inherit = 1;
  attributes.enable_on_exec = 1;
  attributes.exclude_kernel = 1;
  attributes.exclude_hv = 1;
  return Descriptor(static_cast<int>(
      ::syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC)));
}

}  // namespace

const std::vector<Event>& hardware_events() {
  static const std::vector<Event> available = [] {
    std::vector<Event> events = {{"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
                                 {"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
                                 {"branch misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
                                 {"cache misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES}};
    std::erase_if(events, [](const Event& event) { return !open_counter(event); });
    return events;
  }();
  return available;
}

EventCounters::EventCounters(const std::vector<Event>& events) {
  for (const Event& event : events) counters_[event.name] = open_counter(event);
}

std::map<std::string, double> EventCounters::read() const {
  std::map<std::string, double> counts;
  for (const auto& [name, counter] : counters_) {
    struct {
      uint64_t count, enabled, running;
    } reading{};
    if (::read(counter.get(), &reading, sizeof reading) <= 0 || reading.running == 0) continue;
    // The kernel shares the hardware between events, and counts each for a part of the time.
    counts[name] = static_cast<double>(reading.count) * static_cast<double>(reading.enabled) /
                   static_cast<double>(reading.running);
  }
  return counts;
}

}  // namespace pgokit::process
