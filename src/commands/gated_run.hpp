#pragma once

#include "model/run.hpp"

namespace pgokit::commands {

struct GatedRun {
  Run run;
  bool passes = false;  // looked into only with --gate
};

}  // namespace pgokit::commands
