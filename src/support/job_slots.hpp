// Keeps the processes of several builds and of training within one --jobs. A slot is a lock on a
// file, so it is given back however its holder ends.
#pragma once

#include <vector>

#include "support/files.hpp"

namespace pgokit {

// Waits for the lock on `file`, which lasts as long as the descriptor.
[[nodiscard]] Descriptor lock_file(const fs::path& file);
// Holds nothing if another has the lock.
[[nodiscard]] Descriptor try_lock_file(const fs::path& file);

class JobSlots {
 public:
  enum class Urgency {
    now,
    when_idle,  // gets a slot only while no other work waits for one
  };

  JobSlots(fs::path folder, int count) : folder_(std::move(folder)), count_(count) {}

  // Waits for a slot.
  [[nodiscard]] Descriptor take(Urgency urgency = Urgency::now) const;
  [[nodiscard]] std::vector<Descriptor> take_all_free() const;

  // From now on `take` throws for work that is not urgent, whose result nobody will want.
  void abandon_idle_work() const;

 private:
  Descriptor take_one_free() const;

  fs::path folder_;
  int count_;
};

}  // namespace pgokit
