#include "cli/stderr_progress.hpp"

#include <fmt/core.h>
#include <llvm/Support/Unicode.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/escapes.hpp"
#include "report/plain_text.hpp"
#include "support/shell.hpp"

namespace pgokit::cli {
namespace {

constexpr const char* clear_line = "\r\033[K";

void print(const std::string& text) { std::fputs(text.c_str(), stderr); }

bool may_redraw() {
  const std::string terminal = environment_value("TERM");
  return ::isatty(STDERR_FILENO) == 1 && !terminal.empty() && terminal != "dumb" &&
         environment_value("NO_COLOR").empty();
}

// A line that wraps cannot be redrawn. Some characters take two columns.
std::string fitted(const std::string& text, int columns) {
  const std::string line = report::printable(text);
  for (int most = std::max(columns, 2);; --most) {
    std::string shorter = report::shortened(line, most);
    if (most == 2 || llvm::sys::unicode::columnWidthUTF8(shorter) <= columns) return shorter;
  }
}

}  // namespace

StderrProgress::StderrProgress() : redraws_(may_redraw()) {
  if (!redraws_) return;
  // Seldom, since it also ticks while runs are timed.
  ticker_ = std::jthread([this](const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (!tick_.wait_for(lock, stop, std::chrono::milliseconds(500),
                           [&] { return stop.stop_requested(); }))
      draw();
  });
}

StderrProgress::~StderrProgress() {
  const std::lock_guard lock(mutex_);
  end_stage();
}

std::string StderrProgress::status() const {
  const double elapsed = stage_clock_.elapsed().count();
  std::string text = stage_ + (detail_.empty() ? "" : ": " + detail_);
  if (fraction_ <= 0) return fmt::format("{} ({:.0f} s)", text, elapsed);
  return fmt::format("{}, {:.0f} s left", text, elapsed * (1 - fraction_) / fraction_);
}

void StderrProgress::draw() {
  if (stage_.empty()) return;
  winsize window{};
  ::ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  print(clear_line + fitted(status(), window.ws_col == 0 ? 79 : window.ws_col - 1));
}

void StderrProgress::end_stage() {
  if (redraws_ && !stage_.empty()) {
    print(fmt::format("{}{} ({:.1f} s)\n", clear_line, stage_, stage_clock_.elapsed().count()));
  }
  stage_.clear();
}

void StderrProgress::stage(Stage stage, const std::string& subject) {
  const std::lock_guard lock(mutex_);
  end_stage();
  stage_ = name_of(stage) + " " + without_escapes(subject);
  stage_.front() = static_cast<char>(std::toupper(stage_.front()));
  detail_.clear();
  fraction_ = 0;
  stage_clock_ = line_clock_ = Stopwatch();
  if (redraws_) {
    draw();
  } else {
    print(stage_ + "\n");
  }
}

void StderrProgress::advance(double fraction, const std::string& detail) {
  const std::lock_guard lock(mutex_);
  fraction_ = fraction;
  detail_ = without_escapes(detail);
  if (!redraws_ && line_clock_.elapsed() > Seconds(10)) {
    line_clock_ = Stopwatch();
    print(status() + "\n");
  }
}

void StderrProgress::note(const std::string& text) {
  const std::lock_guard lock(mutex_);
  print((redraws_ ? clear_line : "") + without_escapes(text) + "\n");
}

}  // namespace pgokit::cli
