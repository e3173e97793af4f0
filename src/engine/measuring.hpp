// Times builds, or commands, against each other.
#pragma once

#include "engine/build.hpp"
#include "engine/executor.hpp"

namespace pgokit::engine {

// From [bench] and the command line.
bench::Schedule schedule_of(const Context& context);

// Every entrant on every configuration.
std::vector<bench::Contest> all_against_all(const std::vector<Configuration>& configurations,
                                            const std::vector<bench::Entrant>& entrants);

class Measurer {
 public:
  Measurer(const Context& context, const Executor& executor)
      : context_(context), executor_(executor) {}

  // The first build is the baseline, and each measurement has a series for each build, in order.
  bench::Measured measure(const std::vector<Build>& builds,
                          const std::vector<Configuration>& configurations,
                          const bench::Schedule& schedule,
                          const std::set<std::string>& known_to_share = {}) const;

  // For a run that is stored: adds the samples to it, with the machine and each one's items. The
  // contests point to `entrants`.
  void measure_into(Run& run, std::vector<bench::Entrant>& entrants,
                    const std::vector<bench::Contest>& contests,
                    const bench::Schedule& schedule) const;

 private:
  const Context& context_;
  const Executor& executor_;
};

}  // namespace pgokit::engine
