// Sharing a core, from the solo rounds that allow it to the speed-up that it gives.
#include <cmath>

#include "bench/contest.hpp"
#include "stats/pairing.hpp"
#include "support/processor.hpp"

namespace pgokit::test {
namespace {

using Sharing = Contest;

// Real runs, with the wall times that they would have if nothing else wanted the processor.
struct QuietMachine : runner::Runner {
  using Runner::Runner;

  std::vector<runner::Execution> run(const Configuration& configuration,
                                     const std::vector<const runner::Subject*>& subjects,
                                     const runner::RunOptions& options) override {
    std::vector<runner::Execution> executions = Runner::run(configuration, subjects, options);
    if (executions.size() == 1) executions[0].result.wall = executions[0].result.cpu;
    return executions;
  }
};

TEST_F(Sharing, RunsBothSidesAtOnceOnOneCoreAndComparesTheirCpuTimes) {
  // It spends a fixed CPU time, which no load changes. In a shared round it first meets the other
  // side at a pipe, so it ends only if the two do run at once.
  write("spin.c", R"(#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>
int main(void) {
  if (access("is-shared", F_OK) == 0) {
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    fprintf(fopen("cores", "a"), "%d of %d\n", sched_getcpu(), CPU_COUNT(&cores));
    open("meeting", END);
  }
  while (clock() < CLOCKS_PER_SEC / 1000 * MS) {}
})");
  must({"cc", "spin.c", "-DMS=60", "-DEND=O_RDONLY", "-o", "slow"});
  must({"cc", "spin.c", "-DMS=30", "-DEND=O_WRONLY", "-o", "fast"});
  must({"mkfifo", "meeting"});
  workload.overlap = true;
  workload.timeout = Seconds(20);
  const bench::Contest contest = contest_of({"slow", "fast"});
  const bench::Rules rules{.min_effect = 0.2, .shared_core = usable_cores().back()};
  QuietMachine machine(project);
  std::mt19937_64 random(1);
  bench::Masks masks(project, {});
  bench::Rounds rounds(contest, rules, machine, masks, random);

  for (int solo = 0; solo < 3; ++solo) rounds.run_round();
  write("is-shared", "");
  for (int shared = 0; shared < 4; ++shared) rounds.run_round();

  ASSERT_TRUE(rounds.try_to_end());
  const Measurement measured = rounds.finish();
  ASSERT_EQ(measured.method, Method::shared_cpu) << measured.why_not_shared;
  EXPECT_EQ(lines("cores"), std::vector(8, fmt::format("{} of 1", rules.shared_core)));
  const stats::Estimate speedup =
      stats::log_speedup(measured.series[0], measured.series[1], measured.method);
  EXPECT_NEAR(std::exp(speedup.value), 2, 0.3);
}

}  // namespace
}  // namespace pgokit::test
