// A project whose runs leave a trace, so that a test can tell which were made again.
#pragma once

#include "loop/loop.hpp"

namespace pgokit::test {

// `tiny FILE...` calls `work` as often as the numbers in the files say.
inline const std::string counting_program = R"(#include <stdio.h>
static volatile int sink;
__attribute__((noinline)) void work(void) { sink = 1; }
int main(int argc, char** argv) {
  for (int index = 1; index < argc; ++index) {
    FILE* file = fopen(argv[index], "r");
    for (int n = 0; file && fscanf(file, "%d", &n) == 1;) while (n-- > 0) work();
  }
}
)";

class Resume : public Loop {
 protected:
  // The configurations a, b and c each run `script` with their name in $1. The files a, b and c
  // hold 1, 10 and 100. Counts are stored unscaled.
  void write_jobs(const std::string& script, const std::string& workload = "",
                  const std::string& build = "") const {
    write_c_project(counting_program, build + R"(
[train]
normalize = false
[[workload]]
name = "job"
command = ["./job.sh", "{name}"]
matrix = { name = ["a", "b", "c"] }
env = { tiny = "{program}", scratch = "{scratch}" }
)" + workload);
    write_script("job.sh", "printf $1 >> trace\n" + script);
    write("a", "1");
    write("b", "10");
    write("c", "100");
    write("trace", "");
  }

  // The configurations that have started since this was last asked, such as "ac".
  std::string started() const {
    std::string names = read("trace");
    write("trace", "");
    return names;
  }

  std::string train(const Environment& env = {}) const {
    must({"pgo-train"}, env);
    return started();
  }

  // Starts pgo-train, and runs `action` once the file "waiting" appears. There $pgo is its id, and
  // `nothing_left` waits until no process but the shell works in the project.
  Ran train_until_waiting(const std::string& action) const {
    return shell(R"sh(
nothing_left() {
  for try in $(seq 100); do
    left=$(cd / && find /proc/[0-9]*/cwd -maxdepth 0 -lname "$top*" 2>/dev/null)
    [ "$left" = /proc/$$/cwd ] && return
    sleep 0.05
  done
  echo "left: $left"; exit 99
}
top=$PWD
setsid env --default-signal pgo-train --json & pgo=$!
until [ -e waiting ]; do kill -0 $pgo || exit 98; sleep 0.01; done
)sh" + action);
  }
};

}  // namespace pgokit::test
