#include "builder/build_inputs.hpp"

#include <algorithm>

#include "builder/source_tree.hpp"
#include "process/file_states.hpp"
#include "support/error.hpp"
#include "support/packed.hpp"
#include "support/text.hpp"

namespace pgokit::builder {

PGOKIT_JSON(BuildInputs::File, state, stamp, configures)
PGOKIT_JSON(BuildInputs::Seen, files, present, absent, listings, written, only_for)

namespace {

using Kind = process::Access::Kind;
using process::stamp_of;

// Shared, so that a command reads the compiler and the system's headers once for all its builds.
process::FileStates& file_states() {
  static process::FileStates states;
  return states;
}

bool still_holds(const std::string& path, const BuildInputs::File& file) {
  return file_states().still_holds({.path = path, .state = file.state, .stamp = file.stamp});
}

// As is_inside, for paths that are already normal, and many times as fast.
bool is_at_or_below(std::string_view path, const fs::path& folder) {
  const std::string& start = folder.native();
  return path.starts_with(start) && (path.size() == start.size() || path[start.size()] == '/');
}

std::string_view parent_of(std::string_view path) { return path.substr(0, path.rfind('/')); }

// The terminal, and a cache of users' names that changes by itself.
bool is_of_the_login(std::string_view path) {
  return path.starts_with("/dev/pts/") || path.starts_with("/var/lib/sss/");
}

fs::file_time_type time_of(const fs::path& path) {
  std::error_code gone;
  return fs::last_write_time(path, gone);
}

// A folder that the build made or moved brings its files with it.
bool is_written(std::string_view path, const std::set<std::string_view>& written) {
  while (!path.empty() && !written.contains(path)) path = parent_of(path);
  return !path.empty();
}

}  // namespace

BuildInputs::BuildInputs(fs::path record, const BuildPlaces& places)
    : record_(std::move(record)), places_(places) {
  if (fs::exists(record_)) seen_ = read_packed(record_).get<Seen>();
}

void BuildInputs::save() const { write_atomically(record_, packed(seen_)); }

bool BuildInputs::has_expired(const std::string& command) const {
  return !seen_.only_for.empty() && seen_.only_for != command;
}

bool BuildInputs::is_ours(const std::string& path) const {
  return std::ranges::any_of(places_.ours,
                             [&](const fs::path& place) { return is_at_or_below(path, place); });
}

bool BuildInputs::is_in_project(const std::string& path) const {
  return is_at_or_below(path, places_.root) || is_at_or_below(path, places_.source);
}

// What tools and the system keep for themselves, and rewrite at any time.
bool BuildInputs::is_bookkeeping(const std::string& path) const {
  const bool is_source = is_at_or_below(path, places_.source);
  if (!is_source && (path.starts_with("/etc/") || path.starts_with("/run/"))) return true;
  const std::string rest = path.substr(is_source ? places_.source.native().size() : 0) + "/";
  return contains(rest, "/.git/") || contains(rest, "/.cache/") || contains(rest, "/__pycache__/");
}

// What the build read of its copy of the source counts as read in the source.
std::vector<process::Access> BuildInputs::outside_our_folders(const BuildWatch& watch) const {
  std::vector<process::Access> accesses;
  std::set<std::string_view> replaced;
  for (const process::Access& access : watch.accesses()) {
    if (!places_.copied.empty() && is_at_or_below(access.name, places_.build)) {
      if (access.kind == Kind::replace) replaced.insert(access.name);
      const std::string name =
          places_.source.native() + access.name.substr(places_.build.native().size());
      const auto original = places_.copied.find(name);
      if ((access.kind == Kind::read || access.kind == Kind::list) &&
          original != places_.copied.end() && !replaced.contains(access.name) && !is_ours(name))
        accesses.push_back({access.kind, name, original->second});
    } else if (!is_ours(access.name) && !is_of_the_login(access.name)) {
      accesses.push_back(access);
    }
  }
  // Edits are still to be noticed while the command lasts.
  for (const fs::path& file :
       watch.has_gap() ? lasting_files(places_.source) : std::vector<fs::path>()) {
    if (looks_like_source(file) && !is_ours(file))
      accesses.push_back({Kind::read, file, stamp_of(file)});
  }
  return accesses;
}

void BuildInputs::add(const BuildWatch& watch, BuildStep step, const std::string& command) {
  if (watch.has_gap()) expire_after(command);
  const auto uses = process::uses_of(outside_our_folders(watch));
  std::set<std::string_view> written;
  for (const auto& [path, use] : uses) {
    if (use.written) written.insert(path);
  }
  for (const auto& [path, use] : uses) {
    if (is_written(path, written)) {
      // Only in the project can what a build writes be a source too, or be another variant's.
      const std::string now = stamp_of(path);
      if (!is_in_project(path) || is_bookkeeping(path) || !process::is_file_stamp(now)) continue;
      if (now != use.before || !use.written) seen_.written.insert(path);
      seen_.absent.erase(path);
      const bool is_configured_source =
          step == BuildStep::configure && is_at_or_below(path, places_.source);
      if (use.read || is_configured_source || seen_.files.contains(path)) add_file(path, now, step);
      continue;
    }
    if (use.listing) add_listing(path, use, watch.start());
    if (!use.before) continue;
    if (use.read && process::is_file_stamp(*use.before)) {
      add_file(path, *use.before, step);
    } else if (!seen_.files.contains(path)) {
      (use.before->empty() ? seen_.absent : seen_.present).insert(path);
    }
  }
}

void BuildInputs::add_file(const std::string& path, const std::string& stamp_when_read,
                           BuildStep step) {
  File& file = seen_.files[path];
  file.configures |= step == BuildStep::configure;
  seen_.present.erase(path);
  if (file.stamp == stamp_when_read) return;
  // A later reading does not renew what configuring learned.
  if (file.configures && step != BuildStep::configure && !still_holds(path, file) &&
      !seen_.written.contains(path))
    return;
  try {
    file.state = file_states().input_at(path).state;
  } catch (const Interrupted&) {
    file.state.clear();  // there is no time to read it, so its stamp must do
  }
  // The contents first: if the stamp is the same after that, they are the ones that the build saw.
  file.stamp = stamp_when_read;
  if (stamp_of(path) != stamp_when_read) file.state = process::changed_during_the_run;
}

// A file that came while the step ran may have come too late for it, so is left to seem new.
void BuildInputs::add_listing(const std::string& folder, const process::PathUse& use,
                              fs::file_time_type start) {
  const auto [names, is_new] = seen_.listings.try_emplace(folder);
  if (!is_new) return;
  const bool has_changed = process::listing_of(folder) != use.listing;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (!has_changed || !entry.is_regular_file(unreadable) || time_of(entry) < start)
      names->second.insert(entry.path().filename());
  }
}

bool BuildInputs::has_read(const std::string& path) const {
  const auto below = seen_.files.lower_bound(path + "/");
  return (seen_.files.contains(path) && !seen_.written.contains(path)) ||
         (below != seen_.files.end() && is_at_or_below(below->first, path) &&
          !seen_.written.contains(below->first));
}

std::vector<fs::path> BuildInputs::new_in_listings() const {
  std::vector<fs::path> added;
  for (const auto& [folder, names] : seen_.listings) {
    std::error_code gone;
    for (const fs::path& path : fs::directory_iterator(folder, gone)) {
      if (!names.contains(path.filename()) && !is_ours(path) && !seen_.written.contains(path))
        added.push_back(path);
    }
  }
  return added;
}

// By a glob, or in the place of a header. Most new files in a project are notes or results.
bool BuildInputs::may_be_found(const fs::path& added) const {
  if (is_hidden(added) || added.filename() == "__pycache__") return false;
  if (!is_in_project(added) || is_bookkeeping(added)) return true;
  if (fs::is_directory(added)
          ? !is_generated(added) && std::ranges::any_of(lasting_files(added), looks_like_source)
          : looks_like_source(added))
    return true;
  const std::string name = "/" + added.filename().native();
  return std::ranges::any_of(seen_.files, [&](const auto& entry) {
    const std::string& read = entry.first;
    const bool is_alike = parent_of(read) == parent_of(added.native()) &&
                          fs::path(read).extension() == added.extension() &&
                          !looks_like_source(read);
    return is_alike || read.ends_with(name);
  });
}

BuildInputs::Changes BuildInputs::changes() const {
  Changes changes;
  const fs::file_time_type built = time_of(record_);
  for (const auto& [path, file] : seen_.files) {
    if (still_holds(path, file)) continue;
    if (!file.configures && is_at_or_below(path, places_.source) && looks_like_code(path) &&
        !seen_.written.contains(path) && time_of(path) > built) {
      changes.edited.insert(path);
    } else {
      changes.others.push_back(path);
    }
  }
  std::set<std::string> moved;  // came or went
  for (const std::string& path : seen_.present) {
    if (stamp_of(path).empty()) moved.insert(path);
  }
  for (const std::string& path : seen_.absent) {
    if (!stamp_of(path).empty() && !contains(path, "/__pycache__")) moved.insert(path);
  }
  for (const fs::path& added : new_in_listings()) {
    if (may_be_found(added)) moved.insert(added);
  }
  changes.others.insert(changes.others.end(), moved.begin(), moved.end());
  return changes;
}

std::vector<std::string> BuildInputs::sure_changes(
    const std::vector<fs::path>& other_records) const {
  std::set<std::string> changed;
  for (const auto& [path, file] : seen_.files) {
    if (!seen_.written.contains(path) && !still_holds(path, file)) changed.insert(path);
  }
  std::vector<fs::path> added = new_in_listings();
  for (const std::string& path : seen_.absent) {
    if (!stamp_of(path).empty()) added.emplace_back(path);
  }
  const auto is_noise = [&](const std::string& path) { return is_bookkeeping(path); };
  std::erase_if(changed, is_noise);
  std::erase_if(added, is_noise);
  if (changed.empty() && added.empty()) return {};
  std::set<std::string> written;
  for (const fs::path& record : other_records) {
    const BuildInputs other(record, places_);
    written.insert(other.seen_.written.begin(), other.seen_.written.end());
    for (const fs::path& path : added) {
      if (other.has_read(path)) changed.insert(path);
    }
  }
  std::erase_if(changed, [&](const std::string& path) { return written.contains(path); });
  return {changed.begin(), changed.end()};
}

}  // namespace pgokit::builder
