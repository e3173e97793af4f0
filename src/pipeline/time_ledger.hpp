// Adds up a command's wall time by activity, which is the first word of each stage's name.
#pragma once

#include <mutex>

#include "model/run.hpp"
#include "support/progress.hpp"

namespace pgokit::pipeline {

class TimeLedger final : public Progress {
 public:
  explicit TimeLedger(Progress& shown) : shown_(shown) {}

  void stage(Stage stage, const std::string& subject) override;
  void advance(double fraction, const std::string& detail) override {
    shown_.advance(fraction, detail);
  }
  void note(const std::string& text) override { shown_.note(text); }

  // Until now, in the order in which the activities began.
  std::vector<TimeSpent> totals();

 private:
  void book();

  Progress& shown_;
  std::mutex mutex_;
  std::string activity_ = "starting";
  Stopwatch clock_;
  std::vector<TimeSpent> totals_;
};

}  // namespace pgokit::pipeline
