#include "support/job_slots.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <thread>

#include "support/error.hpp"

namespace pgokit {
namespace {

// Nothing can wait for the first of several locks, so the head of the queue polls.
constexpr std::chrono::milliseconds poll_interval{1};

Descriptor locked(const fs::path& file, int operation) {
  fs::create_directories(file.parent_path());
  Descriptor lock = open_file(file, O_RDWR | O_CREAT);
  while (::flock(lock.get(), operation) != 0) {
    if (errno == EWOULDBLOCK) return Descriptor();
    if (errno != EINTR) break;  // a file system without locks: nothing waits
  }
  return lock;
}

}  // namespace

Descriptor lock_file(const fs::path& file) { return locked(file, LOCK_EX); }

Descriptor try_lock_file(const fs::path& file) { return locked(file, LOCK_EX | LOCK_NB); }

Descriptor JobSlots::take_one_free() const {
  for (int number = 0; number < count_; ++number) {
    if (Descriptor slot = try_lock_file(folder_ / std::to_string(number))) return slot;
  }
  return Descriptor();
}

Descriptor JobSlots::take(Urgency urgency) const {
  const Descriptor idle_turn =
      urgency == Urgency::when_idle ? lock_file(folder_ / "idle-queue") : Descriptor();
  const Descriptor turn = urgency == Urgency::now ? lock_file(folder_ / "queue") : Descriptor();
  for (;; std::this_thread::sleep_for(poll_interval)) {
    if (idle_turn && fs::exists(folder_ / "abandoned"))
      throw Failure(ErrorCode::abandoned, "stopped, because another step failed", "");
    const Descriptor nobody_waits = idle_turn ? lock_file(folder_ / "queue") : Descriptor();
    if (Descriptor slot = take_one_free()) return slot;
  }
}

std::vector<Descriptor> JobSlots::take_all_free() const {
  std::vector<Descriptor> slots;
  while (Descriptor slot = take_one_free()) {
    slots.push_back(std::move(slot));
    if (std::ssize(slots) == count_) break;
  }
  return slots;
}

void JobSlots::abandon_idle_work() const {
  const Descriptor mark = lock_file(folder_ / "abandoned");
}

}  // namespace pgokit
