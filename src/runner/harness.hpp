// Executables that hold many benchmark cases and time them themselves.
#pragma once

#include "runner/subject.hpp"

namespace pgokit::runner {

// By what the libraries leave in a binary, stripped or not.
Harness detect_harness(const fs::path& program);

// Replaces each configuration that runs such an executable with one for each of its cases.
std::vector<Configuration> expand_harness_cases(const Project& project,
                                                const std::vector<Configuration>& configurations,
                                                const Subject& subject);

// What makes the harness run one case, and leave its results in `results`.
struct HarnessCall {
  Command arguments;
  Environment env;
};
HarnessCall harness_call(const Configuration& configuration, Phase phase, int repetitions,
                         const fs::path& results);

}  // namespace pgokit::runner
