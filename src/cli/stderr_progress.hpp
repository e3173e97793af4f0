// On a terminal, one line that is redrawn with counts and time left. Elsewhere, and for a user who
// sets NO_COLOR, plain lines.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "support/progress.hpp"
#include "support/seconds.hpp"

namespace pgokit::cli {

class StderrProgress final : public Progress {
 public:
  StderrProgress();
  ~StderrProgress() override;

  void stage(Stage stage, const std::string& subject) override;
  void advance(double fraction, const std::string& detail) override;
  void note(const std::string& text) override;

 private:
  void end_stage();
  void draw();
  std::string status() const;

  bool redraws_;
  std::mutex mutex_;
  std::string stage_;
  std::string detail_;
  double fraction_ = 0;
  Stopwatch stage_clock_;
  Stopwatch line_clock_;
  std::condition_variable_any tick_;
  std::jthread ticker_;  // last, so that it stops first
};

}  // namespace pgokit::cli
