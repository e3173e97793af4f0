// Builds, profiles and measures recipes for one command. Whatever it has built or trained once, it
// gives again at no cost. It knows nothing of verdicts, and never writes to profiles/.
#pragma once

#include "engine/builds.hpp"
#include "engine/measuring.hpp"
#include "engine/profiles.hpp"
#include "engine/stage_times.hpp"

namespace pgokit::engine {

class Engine {
 public:
  enum class Access { read, write };

  // To write, it takes the project's lock.
  Engine(Project project, Options options, Progress& progress, Access access = Access::write);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  // Removes the builds that no variant has any more, and brings the cache back within its limit.
  ~Engine();

  const Project& project() const { return context.project; }

  StageTimes times;
  const Context context;
  const Toolchains toolchains{context.project};
  const std::unique_ptr<const Executor> executor = make_executor(context);
  Builds builds{context, toolchains};
  Collector collector{context, toolchains, builds, *executor};
  Profiles profiles{context, toolchains, builds, collector};
  const Measurer measurer{context, *executor};

 private:
  Descriptor lock_;
};

}  // namespace pgokit::engine
