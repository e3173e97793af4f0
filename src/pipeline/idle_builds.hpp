// Builds that a command will need later, made on whatever cores its other work leaves idle.
#pragma once

#include <future>

#include "pipeline/building.hpp"

namespace pgokit::pipeline {

class IdleBuilds {
 public:
  // Starts on those of `names` that need no profile.
  IdleBuilds(const Session& session, const std::vector<std::string>& names);
  IdleBuilds(const IdleBuilds&) = delete;
  IdleBuilds& operator=(const IdleBuilds&) = delete;
  ~IdleBuilds();

  // Must come before anything is timed. A failure is not reported: it happens again when the
  // variant is asked for.
  void finish();

 private:
  const Session& session_;
  std::vector<std::string> names_;
  std::future<void> work_;
};

}  // namespace pgokit::pipeline
