// What every kind of benchmark shares.
#pragma once

#include "bench/scheduler.hpp"
#include "pipeline/options.hpp"

namespace pgokit::pipeline {

// With the command line, the time, and the state of the source.
Run begin_run(const Project& project, const Options& options, RunKind kind);

bench::Schedule schedule_of(const Project& project, const Options& options);

// Every measurement of every command is made here, wherever --executor sends it.
bench::Measured measure(const Project& project, const Options& options,
                        const std::vector<bench::Contest>& contests,
                        const bench::Schedule& schedule, Progress& progress);

// Seats the entrants that the contests point to, times them, and adds the results to `run`.
void time_contests(const Project& project, const Options& options,
                   std::vector<bench::Entrant>& entrants,
                   const std::vector<bench::Contest>& contests, Progress& progress, Run& run);

// Every entrant on every configuration.
std::vector<bench::Contest> all_against_all(const std::vector<Configuration>& configurations,
                                            const std::vector<bench::Entrant>& entrants);

}  // namespace pgokit::pipeline
