// How long work tells the user about itself without printing. Safe to call from any thread.
#pragma once

#include <array>
#include <string>

namespace pgokit {

enum class Stage {
  starting,
  unpacking,
  building,
  training,
  merging,
  racing,
  timing,
  sampling,
  checking
};

// Runs store the time that each stage took under this name.
inline std::string name_of(Stage stage) {
  constexpr std::array names = {"starting", "unpacking", "building", "training", "merging",
                                "racing",   "timing",    "sampling", "checking"};
  return names.at(static_cast<size_t>(stage));
}

class Progress {
 public:
  virtual ~Progress() = default;

  // Ends the stage before it. `subject` follows its name, as in "Building release".
  virtual void stage(Stage stage, const std::string& subject) = 0;
  // `fraction` of the stage is done; `detail` gives it as a count, such as "12/48".
  virtual void advance(double fraction, const std::string& detail) = 0;
  virtual void note(const std::string& text) = 0;
};

}  // namespace pgokit
