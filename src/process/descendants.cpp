#include "process/descendants.hpp"

#include <unistd.h>

#include <csignal>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>

namespace pgokit::process {

bool used_threads(pid_t child) {
  double first_thread_ns = 0;
  std::ifstream("/proc/" + std::to_string(child) + "/schedstat") >> first_thread_ns;
  clockid_t clock = 0;
  timespec all{};
  if (first_thread_ns == 0 || ::clock_getcpuclockid(child, &clock) != 0 ||
      ::clock_gettime(clock, &all) != 0)
    return false;
  return 1e9 * static_cast<double>(all.tv_sec) + static_cast<double>(all.tv_nsec) >
         1.05 * first_thread_ns + 2e5;
}

std::vector<Descendant> descendants() {
  std::multimap<pid_t, Descendant> by_parent;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    if (std::isdigit(entry.path().filename().c_str()[0]) == 0) continue;
    std::string line;
    std::getline(std::ifstream(entry.path() / "stat"), line, '\0');
    // The fields of proc(5) follow the program's name, which can hold anything.
    const size_t name_end = line.rfind(')');
    if (name_end == std::string::npos) continue;
    std::istringstream fields(line.substr(name_end + 1));
    std::string skipped;
    pid_t parent = 0;
    uint64_t user = 0;
    uint64_t system = 0;
    fields >> skipped >> parent;
    for (int field = 5; field < 14; ++field) fields >> skipped;
    fields >> user >> system;
    by_parent.insert({parent, {std::stoi(line), user + system}});
  }

  std::vector<Descendant> found = {{::getpid(), 0}};
  for (size_t next = 0; next < found.size(); ++next) {
    const auto [first, last] = by_parent.equal_range(found[next].id);
    for (auto child = first; child != last; ++child) found.push_back(child->second);
  }
  found.erase(found.begin());
  return found;
}

bool signal_descendants(int signal) {
  bool reached_any = false;
  for (const Descendant& each : descendants()) reached_any |= ::kill(each.id, signal) == 0;
  return reached_any;
}

}  // namespace pgokit::process
