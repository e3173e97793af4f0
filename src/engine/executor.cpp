#include "engine/executor.hpp"

#include "farm/campaign.hpp"
#include "farm/timing.hpp"
#include "farm/training.hpp"
#include "support/collections.hpp"

namespace pgokit::engine {
namespace {

// Jobs that an earlier command left on the cluster must not go on beside this work.
class LocalExecutor final : public Executor {
 public:
  explicit LocalExecutor(const Context& context) : context_(context) {}

  train::Training train(const toolchain::Toolchain& toolchain,
                        const std::vector<Configuration>& configurations,
                        const train::TrainingRequest& request) const override {
    farm::abandon_campaigns(context_.workspace.farm(), context_.progress);
    return train::run_training(context_.project, toolchain, configurations, request,
                               context_.progress);
  }

  std::vector<train::Footprint> footprints(const std::vector<Configuration>& configurations,
                                           const train::ProfileCache& cache) const override {
    return map_to_vector(configurations,
                         [&](const Configuration& each) { return cache.last_footprint(each); });
  }

  bench::Measured measure(const std::vector<bench::Contest>& contests,
                          const bench::Schedule& schedule) const override {
    farm::abandon_campaigns(context_.workspace.farm(), context_.progress);
    return bench::measure(context_.project, contests, schedule, context_.progress);
  }

 private:
  const Context& context_;
};

class SlurmExecutor final : public Executor {
 public:
  explicit SlurmExecutor(const Context& context) : context_(context) {}

  train::Training train(const toolchain::Toolchain& toolchain,
                        const std::vector<Configuration>& configurations,
                        const train::TrainingRequest& request) const override {
    return farm::run_training(context_.project, toolchain, configurations, request,
                              context_.workspace.farm(), context_.progress);
  }

  std::vector<train::Footprint> footprints(const std::vector<Configuration>&,
                                           const train::ProfileCache&) const override {
    return {{.unknown = "it ran on Slurm"}};
  }

  bench::Measured measure(const std::vector<bench::Contest>& contests,
                          const bench::Schedule& schedule) const override {
    return farm::measure(context_.project, contests, schedule, context_.workspace.farm(),
                         context_.progress);
  }

 private:
  const Context& context_;
};

}  // namespace

std::unique_ptr<Executor> make_executor(const Context& context) {
  if (context.options.executor == ExecutorKind::slurm)
    return std::make_unique<SlurmExecutor>(context);
  return std::make_unique<LocalExecutor>(context);
}

}  // namespace pgokit::engine
