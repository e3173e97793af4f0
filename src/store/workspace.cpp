#include "store/workspace.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include "process/interrupt.hpp"

namespace pgokit::store {

Descriptor Workspace::lock(Progress& progress) const {
  fs::create_directories(folder_);
  if (!fs::exists(folder_ / ".gitignore")) write_file(folder_ / ".gitignore", "*\n");
  Descriptor lock = open_file(folder_ / "lock", O_RDWR | O_CREAT);
  for (bool said = false; ::flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;) {
    if (!std::exchange(said, true)) {
      progress.note("Waiting for another pgo command in " + folder_.parent_path().string());
    }
    process::wait_until_readable(-1, Seconds(0.1));
  }
  return lock;
}

uintmax_t Workspace::clean(bool also_history, Progress& progress) const {
  if (!fs::exists(folder_)) return 0;
  const Descriptor held = lock(progress);
  // Stamps go before the builds that they vouch for.
  std::vector<fs::path> ours = {sites(),           folder_ / "wrappers",
                                folder_ / "build", folder_ / "logs",
                                training(),        forge(),
                                coverage(),        crossval(),
                                fallback_counts(), bench(),
                                cache(),           origins(),
                                explain(),         farm()};
  if (also_history) ours.push_back(database());
  uintmax_t bytes = 0;
  for (const fs::path& path : ours) {
    for (const fs::path& file : files_below(path)) {
      if (!fs::is_symlink(file)) bytes += fs::file_size(file);
    }
    fs::remove_all(path);
  }
  return bytes;
}

}  // namespace pgokit::store
