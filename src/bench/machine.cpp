#include "bench/machine.hpp"

#include <sys/utsname.h>

#include <fstream>

#include "support/processor.hpp"

namespace pgokit::bench {
Machine describe_machine() {
  utsname system{};
  ::uname(&system);
  Machine machine{
      .cpu = processor_model(processor_features()),
      .cores = static_cast<int>(usable_cores().size()),
      .system = std::string(system.sysname) + " " + system.release + " " + system.machine};
  std::ifstream("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor") >> machine.governor;
  ::getloadavg(&machine.load, 1);
  return machine;
}

}  // namespace pgokit::bench
