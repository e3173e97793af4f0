// Adds up a command's wall time by stage, and passes its progress on.
#pragma once

#include <mutex>

#include "model/run.hpp"
#include "support/progress.hpp"

namespace pgokit::engine {

class StageTimes final : public Progress {
 public:
  explicit StageTimes(Progress& shown) : shown_(shown) {}

  void stage(Stage stage, const std::string& subject) override;
  void advance(double fraction, const std::string& detail) override {
    shown_.advance(fraction, detail);
  }
  void note(const std::string& text) override { shown_.note(text); }

  // Until now, in the order in which the stages began.
  std::vector<TimeSpent> totals();

 private:
  void add_elapsed();

  Progress& shown_;
  std::mutex mutex_;
  Stage stage_ = Stage::starting;
  Stopwatch clock_;
  std::vector<TimeSpent> totals_;
};

}  // namespace pgokit::engine
