// When runs may share a core, and counting their events.
#include <gtest/gtest.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/sharing.hpp"
#include "process/event_counters.hpp"
#include "support/collections.hpp"
#include "support/processor.hpp"
#include "unit/samples.hpp"

namespace pgokit::test {
namespace {

Series usage(double wall, double cpu) {
  Series series = series_of("variant", around(wall, 0, 5));
  for (Sample& sample : series.samples) sample.cpu = Seconds(cpu);
  return series;
}

std::string objection(const Series& baseline, const Series& variant) {
  return bench::objection_to_sharing({&baseline, &variant}).value_or("none");
}

Series solo_and_shared(const Times& solo, const Times& shared) {
  Series series = series_of("variant", solo);
  append(series.samples, series_of("variant", shared, Mode::shared).samples);
  return series;
}

TEST(Sharing, SuitsProgramsThatOnlyCompute) {
  EXPECT_EQ(objection(usage(0.1, 0.0998), usage(0.05, 0.0498)), "none");
  EXPECT_EQ(objection(usage(0.001, 0.0008), usage(0.001, 0.0008)), "none");
}

TEST(Sharing, IsRefusedIfEitherSideUsesSeveralCores) {
  EXPECT_EQ(objection(usage(0.1, 0.1), usage(0.1, 0.12)), "it uses more than one core");
  EXPECT_EQ(objection(usage(0.1, 0.12), usage(0.1, 0.1)), "it uses more than one core");
}

TEST(Sharing, IsRefusedAfterOneParallelRun) {
  Series threaded = usage(0.1, 0.1);
  threaded.samples[2].wall = Seconds(0.06);
  EXPECT_EQ(objection(usage(0.1, 0.1), threaded), "it uses more than one core");
}

TEST(Sharing, IsRefusedForAProgramThatWaits) {
  EXPECT_EQ(objection(usage(0.1, 0.08), usage(0.1, 0.08)),
            "it spends time waiting, or the machine is busy");
}

TEST(Sharing, IsRefusedIfCpuTimeWouldHideASmallSleep) {
  EXPECT_EQ(objection(usage(0.1, 0.1), usage(0.102, 0.1)), "the variants wait for different times");
}

TEST(Sharing, ForgivesADisturbedRunAndIgnoresSharedOnes) {
  Series series = usage(0.1, 0.1);
  series.samples[1].wall = Seconds(0.3);
  series.samples.insert(series.samples.end(), 100,
                        {.mode = Mode::shared, .wall = Seconds(0.2), .cpu = Seconds(0.1)});
  EXPECT_EQ(objection(usage(0.1, 0.1), series), "none");
}

TEST(Sharing, DisagreesWithSoloRunsOnlyWhenTheGapIsSureAndMatters) {
  const Series baseline = solo_and_shared(around(1), around(1));
  const auto disagree = [&](const Times& solo, const Times& shared) {
    return bench::methods_disagree(baseline, solo_and_shared(solo, shared), 1, 0.01);
  };
  EXPECT_TRUE(disagree(around(1, 0.01), around(0.9, 0.001)));
  EXPECT_FALSE(disagree(around(0.9, 0.01), around(0.9, 0.001)));
  EXPECT_FALSE(disagree(around(1, 0.3), around(0.9, 0.001)));
  EXPECT_FALSE(disagree(around(1), around(0.995)));
  EXPECT_FALSE(disagree(around(0.5), {}));
}

bool may_count_events() {
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = PERF_TYPE_SOFTWARE;
  attributes.config = PERF_COUNT_SW_PAGE_FAULTS;
  attributes.exclude_kernel = 1;
  attributes.exclude_hv = 1;
  return static_cast<bool>(
      Descriptor(static_cast<int>(::syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0))));
}

double page_faults_of(const char* script) {
  const process::EventCounters counters(
      {{"faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS}});
  const pid_t child = ::fork();
  if (child == 0) {
    ::execlp("sh", "sh", "-c", script, nullptr);
    ::_exit(127);
  }
  ::waitpid(child, nullptr, 0);
  return counters.read().at("faults");
}

TEST(EventCounters, CountAChildAndItsDescendants) {
  if (!may_count_events()) GTEST_SKIP() << "perf_event_open is refused";
  const double one = page_faults_of(":");
  EXPECT_GT(one, 10);
  EXPECT_GT(page_faults_of("for n in 1 2 3 4 5 6 7 8 9 10; do sh -c :; done"), 8 * one);
}

TEST(EventCounters, LeaveOutOurOwnEvents) {
  const process::EventCounters counters(
      {{"faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS}});
  const std::vector<char> touched(4 << 20, 1);
  EXPECT_TRUE(counters.read().empty());
}

TEST(EventCounters, LeaveOutAnEventThatDoesNotExist) {
  EXPECT_TRUE(process::EventCounters({{"none", PERF_TYPE_SOFTWARE, 9999}}).read().empty());
}

TEST(Processors, AreToldApartWithoutAModelName) {
  EXPECT_EQ(processor_model("model\t\t: 85\nmodel name\t: Some CPU @ 2GHz\n"), "Some CPU @ 2GHz");
  EXPECT_EQ(processor_model("CPU implementer\t: 0x41\nCPU variant\t: 0x3\nCPU part\t: 0xd0c\n"),
            "Arm implementer 0x41, part 0xd0c");
  EXPECT_EQ(processor_model("model name\t:\n"), "unknown CPU");
}

}  // namespace
}  // namespace pgokit::test
