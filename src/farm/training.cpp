#include "farm/training.hpp"

#include <fcntl.h>

#include <map>

#include "farm/campaign.hpp"
#include "farm/message.hpp"
#include "farm/parts.hpp"
#include "farm/seen_inputs.hpp"
#include "support/collections.hpp"
#include "train/profile_cache.hpp"

namespace pgokit::farm {
namespace {

constexpr size_t samples_of_a_workload = 4;
constexpr Seconds time_for_a_batch{30};

struct Order {
  Project project;
  toolchain::Compilers compilers;
  std::vector<Configuration> configurations;
  train::TrainingRequest request;
};

struct Outcome {
  std::vector<Counts> counts;
  Findings findings;
  std::optional<train::Escalation> escalation;
  // A program that clears its environment writes to one folder, whichever task runs it.
  bool counts_are_mixed = false;
  Seconds time{};
  SeenInputs inputs;

  bool is_void() const { return escalation || counts_are_mixed; }
};

std::vector<Indices> cut_up(const Indices& indices, size_t size) {
  std::vector<Indices> batches;
  for (const size_t index : indices) {
    if (batches.empty() || batches.back().size() == size) batches.emplace_back();
    batches.back().push_back(index);
  }
  return batches;
}

class FarmTrainer {
 public:
  FarmTrainer(const Order& whole, const Campaign& campaign, Progress& progress)
      : whole_(whole), campaign_(campaign), progress_(progress) {
    outcome_.counts.resize(whole.configurations.size());
  }

  Outcome run() {
    Indices together;
    Indices alone;
    for (size_t index = 0; index < whole_.configurations.size(); ++index)
      (runner::may_overlap(workload_of(index)) ? together : alone).push_back(index);
    fs::create_directories(whole_.request.fallback_counts);
    const size_t stated = whole_.project.slurm.batch;
    run_batches("batches", stated > 0 ? cut_up(together, stated) : batches_by_time(together),
                false);
    if (std::exchange(outcome_.counts_are_mixed, false)) {
      progress_.note("A program clears its environment, so its runs must go one at a time");
      outcome_.findings.clear();
      outcome_.escalation.reset();
      alone.insert(alone.begin(), together.begin(), together.end());
    } else if (alone.size() > 1) {
      progress_.note("Workloads without overlap = true go one run at a time");
    }
    run_batches("alone", cut_up(alone, stated > 0 ? stated : largest_batch), true);
    return std::move(outcome_);
  }

 private:
  const Workload& workload_of(size_t index) const { return *whole_.configurations[index].workload; }

  // Trains on a few configurations of each workload, singly, and batches the rest by their times.
  std::vector<Indices> batches_by_time(const Indices& indices) {
    std::map<std::string, Indices> rest;
    for (const size_t index : indices) rest[workload_of(index).name].push_back(index);
    Indices samples;
    for (auto& [workload, own] : rest) {
      const size_t count = std::min(own.size(), samples_of_a_workload);
      const size_t last = own.size() - 1;
      for (size_t sample = count; sample-- > 0;) {
        const auto place = own.begin() + (count == 1 ? 0 : sample * last / (count - 1));
        samples.push_back(*place);
        own.erase(place);
      }
    }
    run_batches("samples", cut_up(samples, 1), false);
    if (outcome_.is_void()) return {};

    std::vector<Indices> batches;
    for (const auto& [workload, own] : rest) {
      const auto fitting = static_cast<size_t>(time_for_a_batch / slowest_.at(workload));
      append(batches, cut_up(own, std::clamp<size_t>(fitting, 1, largest_batch)));
    }
    return batches;
  }

  Task task_for(const Indices& batch, bool alone) const {
    Order order{whole_.project, whole_.compilers,
                map_to_vector(batch, [&](size_t index) { return whole_.configurations[index]; }),
                whole_.request};
    order.request.owns_fallback = alone;
    return {Work::training, alone, encode(order)};
  }

  void run_batches(const std::string& name, const std::vector<Indices>& batches, bool alone) {
    if (outcome_.is_void()) return;
    const auto results = campaign_.run(
        name, map_to_vector(batches, [&](const Indices& batch) { return task_for(batch, alone); }),
        [](const std::string& result) { return decode<Outcome>(result).is_void(); });
    for (const auto& [number, result] : results) {
      auto part = decode<Outcome>(result);
      outcome_.counts_are_mixed |= part.counts_are_mixed;
      if (!outcome_.escalation) outcome_.escalation = part.escalation;
      outcome_.inputs.add(std::move(part.inputs));
      if (part.is_void()) continue;
      append(outcome_.findings, part.findings);
      const Indices& batch = batches.at(number);
      for (size_t at = 0; at < batch.size(); ++at)
        outcome_.counts[batch[at]] = std::move(part.counts.at(at));
      Seconds& slowest = slowest_[workload_of(batch.front()).name];
      slowest = std::max(slowest, part.time / static_cast<double>(batch.size()));
    }
  }

  const Order& whole_;
  const Campaign& campaign_;
  Progress& progress_;
  Outcome outcome_;
  std::map<std::string, Seconds> slowest_;
};

void link_files(const fs::path& from, const fs::path& to) {
  fs::copy(from, to, fs::copy_options::recursive | fs::copy_options::create_hard_links);
}

// Links the profiles into `folder`, which then stands alone, wherever it is moved.
void gather(Outcome outcome, const fs::path& folder) {
  make_empty_directory(folder);
  if (outcome.escalation) outcome.counts.clear();
  for (size_t index = 0; index < outcome.counts.size(); ++index) {
    fs::path& file = outcome.counts[index].file;
    if (file.empty()) continue;
    const fs::path name = std::to_string(index) + file.extension().string();
    link_files(file, folder / name);
    file = name;
  }
  write_atomically(folder / "outcome", encode(outcome));
}

// Empty if an earlier command's tasks would give the same counts now.
std::string why_stale(const SeenInputs& inputs, const Project& project, bool resume) {
  if (const std::string edited = inputs.first_edit(project); !edited.empty())
    return edited + " changed";
  if (inputs.unknown.empty() || resume) return {};
  return "a run's inputs cannot be known: " + inputs.unknown + " (--resume keeps such runs)";
}

}  // namespace

train::Training run_training(const Project& project, const toolchain::Toolchain& toolchain,
                             const std::vector<Configuration>& configurations,
                             const train::TrainingRequest& request, const fs::path& farm,
                             Progress& progress) {
  const Order whole{project,
                    toolchain.compilers(),
                    configurations,
                    {.instrumented = request.instrumented,
                     .counting = request.counting,
                     .fallback_counts = request.fallback_counts,
                     .lenient = request.lenient}};
  const std::string key = digest_of_work(project, configurations, {request.instrumented})
                              .add("request", encode(whole.request))
                              .add("settings", encode(project.train))
                              .hex();
  const Campaign campaign(farm, key, project.slurm, progress);
  bool is_new = false;
  const auto obtain = [&] {
    const fs::path gathered = campaign.outcome([&](const fs::path& folder) {
      is_new = campaign.begin();
      if (is_new) make_empty_directory(request.fallback_counts);
      gather(FarmTrainer(whole, campaign, progress).run(), folder);
    });
    make_empty_directory(request.folder);
    link_files(gathered, request.folder);
    return decode<Outcome>(read_file(request.folder / "outcome"));
  };
  Outcome outcome = obtain();
  if (const auto why = is_new ? "" : why_stale(outcome.inputs, project, request.resume);
      !why.empty()) {
    progress.note("Training again, because " + why);
    outcome = obtain();
  }
  if (outcome.escalation) return {.escalation = outcome.escalation};
  for (Counts& each : outcome.counts) {
    if (!each.file.empty()) each.file = request.folder / each.file;
  }
  return {.profiles = profiles_of(configurations, outcome.counts, request.jobs),
          .findings = summarise(outcome.findings)};
}

std::string train_batch(const std::string& input, const fs::path& attempt, Progress& progress) {
  auto order = decode<Order>(input);
  train::TrainingRequest& request = order.request;
  request.folder = attempt / "runs";
  request.cache = attempt / "cache";  // so that the runs are watched
  const auto counts_are_mixed = [&] {
    return !request.owns_fallback && !files_below(request.fallback_counts).empty();
  };
  const Stopwatch clock;
  SeenInputs inputs{.begun = train::time_of_change(attempt)};
  Outcome outcome;
  try {
    const auto toolchain = toolchain::make_toolchain(order.compilers);
    const train::Training training =
        train::run_training(order.project, *toolchain, order.configurations, request, progress);
    outcome = {map_to_vector(training.profiles, counts_of), training.findings, training.escalation};
    const train::ProfileCache cache(order.project, *toolchain, request);
    for (const train::ConfigurationProfile& each : training.profiles)
      inputs.add(cache.last_footprint(each.configuration));
  } catch (const Failure&) {
    if (!counts_are_mixed()) throw;
  }
  outcome.counts_are_mixed = counts_are_mixed();
  outcome.time = clock.elapsed();
  outcome.inputs = std::move(inputs);
  // The node may be lost once the result is in, with whatever it has not yet written out.
  for (const Counts& each : outcome.counts) {
    for (const fs::path& file : files_below(each.file)) ::fsync(open_file(file, O_RDONLY).get());
  }
  return encode(outcome);
}

}  // namespace pgokit::farm
