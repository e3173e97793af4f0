#include "store/workspace.hpp"

#include "process/interrupt.hpp"
#include "process/supervisor.hpp"
#include "support/collections.hpp"
#include "support/job_slots.hpp"

namespace pgokit::store {

namespace {

Descriptor wait_for_lock(const fs::path& file, const std::string& note, Progress& progress) {
  for (bool said = false;; process::wait_until_readable(-1, Seconds(0.02))) {
    if (Descriptor lock = try_lock_file(file)) return lock;
    if (!std::exchange(said, true)) progress.note(note);
  }
}

}  // namespace

Descriptor Workspace::lock(Progress& progress) const {
  Descriptor lock = wait_for_lock(
      folder_ / "lock", "Waiting for another pgo command in " + folder_.parent_path().string(),
      progress);
  wait_for_lock(folder_ / "running", "Waiting for a killed command's processes to stop", progress);
  process::lock_while_running(folder_ / "running");
  remove_drafts(folder_);
  if (!fs::exists(folder_ / ".gitignore") && !is_disk_full(folder_))
    write_atomically(folder_ / ".gitignore", "*\n");
  return lock;
}

uintmax_t Workspace::clean(bool also_history, Progress& progress) const {
  // Without these, the folder is not one that pgo made.
  if (!fs::exists(folder_ / "lock") && !fs::exists(database())) return 0;
  const Descriptor held = lock(progress);
  const fs::path trash = folder_ / "being-removed";
  remove_tree(trash);
  // Stamps go before the builds that they vouch for.
  std::vector<fs::path> ours = {areas(),        builds(),   folder_ / "logs",  training(),
                                new_profiles(), coverage(), fallback_counts(), bench(),
                                cache(),        origins(),  explain(),         farm()};
  append(ours, {folder_ / "sites", folder_ / "forge", folder_ / "crossval"});  // left by 0.3.0
  if (also_history) append(ours, {database(), fs::path(database()) += "-journal"});
  uintmax_t bytes = 0;
  for (const fs::path& path : ours) {
    if (fs::is_symlink(path)) {
      progress.note("Left " + path.string() + ", a link that pgo did not make");
      continue;
    }
    if (!fs::exists(path)) continue;
    bytes += disk_use_of(path).bytes;
    // In one move, so that no part is left to pass for the whole. A mount point cannot be moved.
    std::error_code unmoved;
    fs::rename(path, trash, unmoved);
    remove_tree(unmoved ? path : trash);
  }
  return bytes;
}

}  // namespace pgokit::store
