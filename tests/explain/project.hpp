// The project that the tests of diff, bisect and packages share.
#pragma once

#include "loop/loop.hpp"

namespace pgokit::test {

// Reports a longer time where the preprocessor finds the condition true.
inline std::string costing(const std::string& slow_when) {
  return R"(#include <stdio.h>
#include <stdlib.h>
int main(void) {
  FILE* report = fopen(getenv("PGOKIT_REPORT"), "a");
#if )" + slow_when +
         R"(
  const int time = 15;
#else
  const int time = 10;
#endif
  fprintf(report, "iteration %d ms\niteration %d ms\n", time, time);
  return fclose(report);
}
)";
}

inline const std::string plain_workload = R"([[workload]]
name = "job"
command = ["{program}"]
)";

class Explaining : public Loop {
 protected:
  // `slow_when` is a condition for the preprocessor.
  void write_costing(const std::string& slow_when, const std::string& variants = {}) const {
    write_c_project(costing(slow_when), plain_workload + variants);
  }

  std::string must_shell(const std::string& line) const {
    const Environment env = {{"GIT_CONFIG_GLOBAL", "/dev/null"},
                             {"GIT_AUTHOR_NAME", "test"},
                             {"GIT_AUTHOR_EMAIL", "test@example.invalid"},
                             {"GIT_COMMITTER_NAME", "test"},
                             {"GIT_COMMITTER_EMAIL", "test@example.invalid"}};
    const std::string out = must({"sh", "-ec", line}, env).out;
    return out.substr(0, out.find_last_not_of('\n') + 1);
  }
};

}  // namespace pgokit::test
