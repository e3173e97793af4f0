// A contest between scripts or programs, measured without the command line.
#pragma once

#include "bench/benchmark.hpp"
#include "bench/scheduler.hpp"

namespace pgokit::test {

class Contest : public Benchmark {
 protected:
  // Each of `programs` is a file in the sandbox, and its entrant's name. The first is the baseline.
  bench::Contest contest_of(const std::vector<std::string>& programs) {
    project.root = project.source = workload.directory = root;
    entrants_ = map_to_vector(programs, [&](const std::string& name) {
      return bench::Entrant{{.name = name, .build = root, .program = root / name}};
    });
    bench::assign_folders(entrants_, root / ".pgo/bench");
    return {{.name = "job", .workload = std::make_shared<Workload>(workload)},
            map_to_vector(entrants_, [](const bench::Entrant& each) { return &each; })};
  }

  // With the fewest rounds.
  Measurement measure(const std::vector<std::string>& programs, uint64_t seed = 0) {
    Silence silence;
    const bench::Schedule schedule{.budget = Seconds(1e-6), .seed = seed};
    return bench::measure(project, {contest_of(programs)}, schedule, silence).measurements.at(0);
  }

  // Throws if there is none.
  runner::SubjectFailure failure_of(const std::vector<std::string>& programs, uint64_t seed = 0) {
    try {
      measure(programs, seed);
    } catch (const runner::SubjectFailure& failure) {
      return failure;
    }
    throw std::runtime_error("no entrant failed");
  }

  Project project;
  Workload workload{.name = "job", .command = {"{program}", "{scratch}"}};

 private:
  struct Silence : Progress {
    void stage(Stage, const std::string&) override {}
    void advance(double, const std::string&) override {}
    void note(const std::string&) override {}
  };

  std::vector<bench::Entrant> entrants_;
};

}  // namespace pgokit::test
