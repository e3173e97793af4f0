#include "support/processor.hpp"

#include <sched.h>

#include <fstream>

#include "support/text.hpp"

namespace pgokit {

std::string processor_features() {
  std::ifstream description("/proc/cpuinfo");
  std::string features;
  for (std::string line; std::getline(description, line) && !line.empty();) {
    if (!contains(line, "MHz") && !contains(line, "bogomips")) features += line + "\n";
  }
  return features;
}

std::string processor_model(std::string_view features) {
  const auto field = [lines = split(features, "\n")](std::string_view name) -> std::string {
    for (const std::string_view line : lines) {
      const size_t colon = line.find(": ");
      if (line.starts_with(name) && colon != std::string_view::npos)
        return std::string(line.substr(colon + 2));
    }
    return {};
  };
  // arm64 has no name, or the same one for every processor.
  if (const std::string part = field("CPU part"); !part.empty())
    return "Arm implementer " + field("CPU implementer") + ", part " + part;
  const std::string name = field("model name");
  return name.empty() ? "unknown CPU" : name;
}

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

}  // namespace pgokit
