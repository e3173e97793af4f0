// Builds `release`, which every comparison needs, on the cores that training leaves idle.
#pragma once

#include <future>

#include "engine/builds.hpp"

namespace pgokit::engine {

class EarlyRelease {
 public:
  EarlyRelease(const Context& context, const Builds& builds);
  EarlyRelease(const EarlyRelease&) = delete;
  EarlyRelease& operator=(const EarlyRelease&) = delete;
  ~EarlyRelease();

  // Must come before anything is timed, or configured otherwise. A failure is not reported: it
  // happens again when the variant is asked for.
  void finish();

 private:
  const Context& context_;
  std::future<void> work_;
};

}  // namespace pgokit::engine
