// Turns SIGINT, SIGTERM and SIGHUP into Interrupted, thrown in every thread that waits here, so
// that destructors stop the children before pgo exits.
#pragma once

#include "support/seconds.hpp"

namespace pgokit::process {

void catch_interrupts();
void throw_if_interrupted();

// While it lives, this thread can clear up after an interrupt: only a further one is thrown.
class ClearingUp {
 public:
  ClearingUp();
  ClearingUp(const ClearingUp&) = delete;
  ClearingUp& operator=(const ClearingUp&) = delete;
  ~ClearingUp();
};

// Whether `descriptor` became readable in time. With a negative one, this is a sleep.
bool wait_until_readable(int descriptor, Seconds limit);

}  // namespace pgokit::process
