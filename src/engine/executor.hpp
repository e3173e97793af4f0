// Where training and timing run: on this machine, or as Slurm jobs. Builds are always made here.
#pragma once

#include "bench/scheduler.hpp"
#include "engine/context.hpp"
#include "train/footprint.hpp"
#include "train/profile_cache.hpp"
#include "train/trainer.hpp"

namespace pgokit::engine {

class Executor {
 public:
  virtual ~Executor() = default;

  virtual train::Training train(const toolchain::Toolchain& toolchain,
                                const std::vector<Configuration>& configurations,
                                const train::TrainingRequest& request) const = 0;
  // What the last training runs of the configurations were seen to read and write.
  virtual std::vector<train::Footprint> footprints(const std::vector<Configuration>& configurations,
                                                   const train::ProfileCache& cache) const = 0;
  virtual bench::Measured measure(const std::vector<bench::Contest>& contests,
                                  const bench::Schedule& schedule) const = 0;
};

std::unique_ptr<Executor> make_executor(const Context& context);

}  // namespace pgokit::engine
