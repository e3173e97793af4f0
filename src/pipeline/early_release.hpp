// Builds `release`, which every comparison needs, on the cores that training leaves idle.
#pragma once

#include <future>

#include "pipeline/session.hpp"

namespace pgokit::pipeline {

class EarlyRelease {
 public:
  explicit EarlyRelease(const Session& session);
  EarlyRelease(const EarlyRelease&) = delete;
  EarlyRelease& operator=(const EarlyRelease&) = delete;
  ~EarlyRelease();

  // Must come before anything is timed, or configured otherwise. A failure is not reported: it
  // happens again when the variant is asked for.
  void finish();

 private:
  const Session& session_;
  std::future<void> work_;
};

}  // namespace pgokit::pipeline
