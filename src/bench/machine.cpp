#include "bench/machine.hpp"

#include <sched.h>
#include <sys/utsname.h>

#include <fstream>

namespace pgokit::bench {
namespace {

std::string cpu_model() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(": ") + 2);
  }
  return "unknown CPU";
}

}  // namespace

std::vector<int> usable_cores() {
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  ::sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  }
  return cores.empty() ? std::vector{0} : cores;
}

Machine describe_machine() {
  utsname system{};
  ::uname(&system);
  Machine machine{
      .cpu = cpu_model(),
      .cores = static_cast<int>(usable_cores().size()),
      .system = std::string(system.sysname) + " " + system.release + " " + system.machine};
  std::ifstream("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor") >> machine.governor;
  ::getloadavg(&machine.load, 1);
  return machine;
}

}  // namespace pgokit::bench
