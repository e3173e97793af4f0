// The only place that starts a process.
#pragma once

#include <sys/types.h>

#include <array>
#include <optional>

#include "process/invocation.hpp"

namespace pgokit::process {

// As a shell in `directory` with this PATH would find it.
std::optional<fs::path> find_program(const std::string& name, const fs::path& directory = {},
                                     const std::string& search_path = environment_value("PATH"));

enum class Session { inherit, own, own_until_we_die };

// Does the slow parts of starting a command ahead of time, so that a clock can leave them out.
class Spawner {
 public:
  // `streams` become the child's stdin, stdout and stderr. Throws if there is no such program.
  Spawner(const Invocation& invocation, std::array<int, 3> streams, Session session, int core = -1);

  // With one more variable, if given. The caller reaps the child.
  pid_t start(const char* variable = nullptr);

 private:
  const Invocation& invocation_;
  std::array<int, 3> streams_;
  Session session_;
  int core_;
  fs::path program_;
  std::vector<std::string> overrides_;
  std::vector<const char*> environment_;
};

// Reaps a child and gives its status as a shell would.
int wait_for(pid_t child);

}  // namespace pgokit::process
