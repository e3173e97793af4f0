#include "train/footprint.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "process/interrupt.hpp"
#include "support/collections.hpp"
#include "support/digest.hpp"

namespace pgokit::train {
namespace {

using Kind = process::Access::Kind;
using Aspect = Input::Aspect;
using process::is_file_stamp;
using process::stamp_of;

// All that one run did with one path.
struct Use {
  std::optional<std::string> before;  // its stamp
  std::optional<std::string> listing;
  bool looked = false;  // these two before it was replaced
  bool read = false;
  bool replaced = false;
  bool written = false;

  void add(const process::Access& access) {
    if (access.kind == Kind::list) {
      if (!listing) listing = access.state;
      return;
    }
    if (!before) before = access.state;
    looked |= access.kind == Kind::look && !replaced;
    read |= access.kind == Kind::read && !replaced;
    replaced |= access.kind == Kind::replace;
    written |= access.kind == Kind::replace || access.kind == Kind::write;
  }
};

std::map<std::string, Use> uses_of(const std::vector<process::Access>& accesses,
                                   const std::vector<fs::path>& own_folders = {}) {
  std::map<std::string, Use> uses;
  for (const process::Access& access : accesses) {
    const auto holds_it = [&](const fs::path& folder) { return is_inside(access.name, folder); };
    if (access.kind <= Kind::replace && std::ranges::none_of(own_folders, holds_it))
      uses[access.name].add(access);
  }
  return uses;
}

bool is_in_a_listing(const fs::path& path, const std::map<std::string, Use>& uses) {
  const auto folder = uses.find(path.parent_path());
  return folder != uses.end() && folder->second.listing;
}

bool marks_gap(const process::Access& access) { return access.kind >= Kind::unseen; }

// Empty if the run talked to none but itself.
std::string why_unknown(const std::vector<process::Access>& accesses) {
  std::set<std::string> served;
  std::set<std::string> reached;
  for (const process::Access& access : accesses) {
    if (marks_gap(access)) return access.name;
    if (access.kind == Kind::serve) served.insert(access.name);
    if (access.kind == Kind::connect) reached.insert(access.name);
  }
  for (const std::string& address : reached) {
    if (!served.contains(address)) return "it connects to " + address;
  }
  return reached.empty() && !served.empty() ? "it listens at " + *served.begin() : "";
}

std::string presence_of(const std::string& stamp) { return is_file_stamp(stamp) ? "file" : stamp; }

std::chrono::nanoseconds changed_at(const struct stat& status) {
  return std::chrono::seconds(status.st_ctim.tv_sec) +
         std::chrono::nanoseconds(status.st_ctim.tv_nsec);
}

// A file that changes twice within one tick of its file system's clock keeps its stamp.
bool has_settled(const struct stat& status) {
  using namespace std::chrono_literals;
  return std::chrono::system_clock::now().time_since_epoch() - changed_at(status) >
         (status.st_ctim.tv_nsec == 0 ? 2000ms : 20ms);
}

// What is there, where it links to, and a file's permissions.
std::string outline_of(const fs::path& path, const std::string& stamp, struct stat& status) {
  std::error_code no_link;
  std::string outline = presence_of(stamp) + fs::read_symlink(path, no_link).string();
  if (is_file_stamp(stamp) && ::stat(path.c_str(), &status) == 0)
    outline += fmt::format(" {:o} ", status.st_mode);
  return outline;
}

// All that a run learns of a file which it does not open. By the time, `make` sees an edit.
Input status_at(const fs::path& path) {
  struct stat status = {};
  const std::string outline = outline_of(path, stamp_of(path), status);
  if (!S_ISREG(status.st_mode)) return {path, Aspect::status, outline};
  return {path, Aspect::status,
          fmt::format("{}{} {}.{}", outline, status.st_size, status.st_mtim.tv_sec,
                      status.st_mtim.tv_nsec)};
}

std::string digest_unless_interrupted(const fs::path& file) {
  constexpr size_t block = size_t{16} << 20;
  const MappedFile mapped(file);
  Digest digest;
  for (size_t start = 0; start < mapped.bytes().size(); start += block) {
    process::throw_if_interrupted();
    digest.add("block", mapped.bytes().substr(start, block));
  }
  return digest.hex();
}

}  // namespace

std::string content_digest(const Input& input) {
  if (input.aspect != Aspect::contents || !input.state.starts_with("file")) return {};
  return input.state.substr(input.state.rfind(' ') + 1);
}

int64_t time_of_change(const fs::path& path) {
  struct stat status = {};
  return ::stat(path.c_str(), &status) == 0 ? changed_at(status).count() : INT64_MAX;
}

std::string FileStates::digest_once(const fs::path& file, const std::string& stamp) {
  std::unique_lock all(mutex_);
  Version& version = versions_[stamp];
  all.unlock();
  const std::lock_guard one(version.reading);
  if (version.digest.empty()) version.digest = digest_unless_interrupted(file);
  return version.digest;
}

Input FileStates::input_at(const fs::path& path) {
  const std::string stamp = stamp_of(path);
  struct stat status = {};
  Input input{.path = path, .state = outline_of(path, stamp, status)};
  if (!S_ISREG(status.st_mode) || ::access(path.c_str(), R_OK) != 0) return input;
  if (!has_settled(status)) {
    input.state += digest_unless_interrupted(path);
    return input;
  }
  input.state += digest_once(path, stamp);
  if (std::error_code gone; !fs::is_symlink(path, gone)) input.stamp = stamp;
  return input;
}

bool FileStates::still_holds(const Input& input) {
  if (input.aspect == Aspect::listing) return process::listing_of(input.path) == input.state;
  if (input.aspect == Aspect::status) return status_at(input.path).state == input.state;
  const std::string stamp = stamp_of(input.path);
  if (input.aspect == Aspect::presence) return presence_of(stamp) == input.state;
  return (!stamp.empty() && stamp == input.stamp) || input_at(input.path).state == input.state;
}

std::string FileStates::contents_of(const runner::Subject& subject) {
  Digest digest;
  digest.add("program", input_at(subject.program).state);
  for (const fs::path& library : subject.libraries)
    digest.add(library.filename().native(), input_at(library).state);
  return digest.hex();
}

Footprint footprint_of(const std::vector<process::Access>& accesses,
                       const std::vector<fs::path>& own_folders, FileStates& files) {
  Footprint footprint{.unknown = why_unknown(accesses)};
  for (const auto& [path, use] : uses_of(accesses, own_folders)) {
    const bool was_made = use.replaced && use.before->empty();
    if (use.listing && !was_made) footprint.inputs.push_back({path, Aspect::listing, *use.listing});
    if (!use.before) continue;
    const bool is_consulted = use.read || use.looked;
    if (use.read && use.before == process::channel_stamp)
      footprint.unknown = "it reads the pipe or disk " + path;

    // A file that was to be replaced, and is not, may have been read instead.
    const bool may_be_read = use.read || use.replaced;
    // The contents first: if the stamp is the same after that, they are the ones that the run saw.
    const Input input =
        may_be_read && stamp_of(path) == use.before ? files.input_at(path) : status_at(path);
    const std::string after = stamp_of(path);
    if (after == use.before) {
      if (is_consulted || (use.replaced && !after.empty())) footprint.inputs.push_back(input);
    } else if (!use.written) {
      footprint.inputs.push_back({path, Aspect::presence, changed_during_the_run});
    } else if (use.read && !use.before->empty()) {
      footprint.rewritten.push_back(path);
    } else {
      footprint.left[path] = after;
      if (is_consulted)
        footprint.inputs.push_back({path, Aspect::presence, presence_of(*use.before)});
    }
  }
  return footprint;
}

const process::Access* hindrance_in(const std::vector<process::Access>& accesses) {
  return find_by(accesses, &process::Access::kind, Kind::hindered);
}

bool is_unfit_to_watch(const std::vector<process::Access>& accesses) {
  return hindrance_in(accesses) != nullptr ||
         find_by(accesses, &process::Access::kind, Kind::too_busy) != nullptr;
}

bool left_changes(const std::vector<process::Access>& accesses,
                  const std::vector<fs::path>& own_folders) {
  // What watching hindered did not happen, so it left nothing.
  std::vector<process::Access> made = accesses;
  std::erase_if(made, [](const process::Access& each) { return each.kind == Kind::hindered; });
  const auto uses = uses_of(made, own_folders);
  return !why_unknown(made).empty() || std::ranges::any_of(uses, [&](const auto& entry) {
    const Use& use = entry.second;
    return use.written && stamp_of(entry.first) != use.before &&
           (use.read || use.looked || is_in_a_listing(entry.first, uses));
  });
}

bool missed_any(const std::vector<process::Access>& accesses,
                const std::map<std::string, std::string>& left) {
  if (std::ranges::any_of(accesses, marks_gap)) {
    return std::ranges::any_of(
        left, [](const auto& entry) { return stamp_of(entry.first) != entry.second; });
  }
  const auto uses = uses_of(accesses);
  for (const auto& [path, use] : uses) {
    const auto own = left.find(path);
    if (own != left.end() && (use.read || (use.looked && !use.written)) &&
        use.before != own->second)
      return true;
    if (!use.listing) continue;
    const std::string folder = fs::path(path) / "";
    for (auto below = left.lower_bound(folder);
         below != left.end() && below->first.starts_with(folder); ++below) {
      const auto& [file, stamp] = *below;
      if (!is_in_a_listing(file, uses)) continue;
      const auto met = uses.find(file);
      const auto before = met == uses.end() ? std::nullopt : met->second.before;
      if ((before ? *before : stamp_of(file)).empty() != stamp.empty()) return true;
    }
  }
  return false;
}

}  // namespace pgokit::train
