#include "farm/timing.hpp"

#include <set>

#include "bench/machine.hpp"
#include "farm/campaign.hpp"
#include "farm/message.hpp"
#include "farm/parts.hpp"
#include "farm/slurm.hpp"
#include "support/collections.hpp"

namespace pgokit::farm {
namespace {

constexpr size_t usual_batch = 10;

// A contest without its configuration, and with its entrants by number.
struct NumberedContest {
  Indices entrants;
  bool known_to_share = false;
};

struct Order {
  Project project;
  std::vector<bench::Entrant> entrants;
  std::vector<Configuration> configurations;
  std::vector<NumberedContest> contests;  // one for each configuration
  bench::Schedule schedule;
};

struct Outcome {
  bench::Measured measured;
  std::string partition;
};

Order order_of(const Project& project, const std::vector<bench::Contest>& contests,
               const bench::Schedule& schedule) {
  Order order{.project = project, .schedule = schedule};
  order.schedule.comparisons = bench::count_comparisons(contests);
  std::map<const bench::Entrant*, size_t> numbers;
  const auto number_of = [&](const bench::Entrant* entrant) {
    const auto [entry, is_new] = numbers.try_emplace(entrant, numbers.size());
    if (is_new) order.entrants.push_back(bench::without_folder(*entrant));
    return entry->second;
  };
  for (const bench::Contest& each : contests) {
    order.configurations.push_back(each.configuration);
    order.contests.push_back({map_to_vector(each.entrants, number_of), each.known_to_share});
  }
  return order;
}

// Without the seed, which is new in each command.
std::string key_of(const Order& order) {
  Digest digest = digest_of_work(order.project, order.configurations,
                                 map_to_vector(order.entrants, &bench::Entrant::subject));
  bench::Schedule schedule = order.schedule;
  schedule.seed = 0;
  digest.add("schedule", encode(schedule)).add("entrants", encode(order.entrants));
  return digest.add("contests", encode(order.contests)).hex();
}

// A sweep's times are compared with each other, so it is never split between nodes.
std::vector<Indices> batches_of(const Order& order, bool alone) {
  const size_t stated = order.project.slurm.batch;
  const size_t usual = alone ? largest_batch : usual_batch;
  const size_t size = stated > 0 ? stated : usual;
  std::vector<Indices> batches;
  std::map<std::string, size_t> batch_of_sweep;
  for (size_t index = 0; index < order.contests.size(); ++index) {
    const Workload& workload = *order.configurations[index].workload;
    if (runner::may_overlap(workload, order.schedule.rules.overlap) == alone) continue;
    if (batch_of_sweep.contains(workload.name)) {
      batches[batch_of_sweep[workload.name]].push_back(index);
      continue;
    }
    if (batches.empty() || batches.back().size() >= size) batches.emplace_back();
    batches.back().push_back(index);
    if (!workload.sweep.empty()) batch_of_sweep[workload.name] = batches.size() - 1;
  }
  return batches;
}

// With its share of the measuring time.
Task task_for(const Order& whole, const Indices& batch, bool alone) {
  Order order{whole.project, whole.entrants,
              map_to_vector(batch, [&](size_t index) { return whole.configurations[index]; }),
              map_to_vector(batch, [&](size_t index) { return whole.contests[index]; }),
              whole.schedule};
  const double share =
      static_cast<double>(batch.size()) / static_cast<double>(whole.contests.size());
  bench::Schedule& schedule = order.schedule;
  if (schedule.budget) *schedule.budget *= share;
  schedule.pace.least *= share;
  schedule.pace.most *= share;
  schedule.seed += batch.front();
  return {Work::timing, alone, encode(order)};
}

}  // namespace

bench::Measured measure(const Project& project, const std::vector<bench::Contest>& contests,
                        const bench::Schedule& schedule, const fs::path& farm, Progress& progress) {
  const Order whole = order_of(project, contests, schedule);
  const Campaign campaign(farm, key_of(whole), project.slurm, progress);
  campaign.begin();
  bench::Measured measured{std::vector<Measurement>(contests.size())};
  std::set<std::string> partitions;
  for (const bool alone : {false, true}) {
    const std::vector<Indices> batches = batches_of(whole, alone);
    const auto tasks =
        map_to_vector(batches, [&](const Indices& batch) { return task_for(whole, batch, alone); });
    for (const auto& [number, result] : campaign.run(alone ? "timing-alone" : "timing", tasks)) {
      auto part = decode<Outcome>(result);
      partitions.insert(part.partition);
      append(measured.findings, part.measured.findings);
      for (size_t at = 0; at < batches[number].size(); ++at)
        measured.measurements[batches[number][at]] = std::move(part.measured.measurements.at(at));
    }
  }
  const auto shared = std::ranges::find_if(partitions, slurm::forces_sharing);
  campaign.end();
  if (shared != partitions.end()) {
    throw Failure(ErrorCode::node_not_exclusive,
                  "the partition " + *shared +
                      " has OverSubscribe=FORCE, so other jobs can disturb the timing",
                  "Set `partition` in [slurm] to one that honours --exclusive.");
  }
  measured.findings = summarise(measured.findings);
  return measured;
}

std::string time_batch(const std::string& input, const fs::path& attempt, Progress& progress) {
  auto order = decode<Order>(input);
  bench::assign_folders(order.entrants, attempt / "subjects");
  const auto contests = map_to_vector(order.contests, [&](const NumberedContest& contest) {
    const auto entrant = [&](size_t number) { return &std::as_const(order.entrants).at(number); };
    return bench::Contest{order.configurations.at(&contest - order.contests.data()),
                          map_to_vector(contest.entrants, entrant), contest.known_to_share};
  });
  const Machine machine = bench::describe_machine();
  Outcome outcome{bench::measure(order.project, contests, order.schedule, progress),
                  environment_value("SLURM_JOB_PARTITION")};
  for (Measurement& measurement : outcome.measured.measurements) measurement.machine = machine;
  return encode(outcome);
}

}  // namespace pgokit::farm
