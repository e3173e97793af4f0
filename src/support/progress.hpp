// How long work tells the user about itself without printing. Safe to call from any thread.
#pragma once

#include <string>

namespace pgokit {

class Progress {
 public:
  virtual ~Progress() = default;

  // Ends the stage before it.
  virtual void stage(const std::string& name) = 0;
  // `fraction` of the stage is done; `detail` gives it as a count, such as "12/48".
  virtual void advance(double fraction, const std::string& detail) = 0;
  virtual void note(const std::string& text) = 0;
};

}  // namespace pgokit
